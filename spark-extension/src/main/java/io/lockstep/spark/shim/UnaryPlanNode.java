package io.lockstep.spark.shim;

import java.util.List;
import org.apache.spark.sql.catalyst.expressions.Attribute;
import org.apache.spark.sql.execution.SparkPlan;
import scala.collection.immutable.Seq;

/** A plan node with one child. */
public abstract class UnaryPlanNode extends PlanNode {
  private static final long serialVersionUID = 1;

  private final Seq<Attribute> output;
  protected final SparkPlan child;

  protected UnaryPlanNode(Seq<Attribute> output, SparkPlan child) {
    this.output = output;
    this.child = child;
  }

  protected abstract SparkPlan withInput(SparkPlan input);

  @Override
  public final Seq<Attribute> output() {
    return output;
  }

  @Override
  public final Seq<SparkPlan> children() {
    return Scala.seq(List.of(child));
  }

  @Override
  protected final SparkPlan withInputs(List<SparkPlan> inputs) {
    return withInput(inputs.get(0));
  }
}
