package io.lockstep.spark.exec;

import io.lockstep.spark.shim.PlanNode;
import io.lockstep.spark.shim.Rdds;
import io.lockstep.spark.shim.Scala;
import io.lockstep.spark.totals.Totals;
import java.util.List;
import java.util.Map;
import org.apache.commons.lang3.StringUtils;
import org.apache.spark.rdd.RDD;
import org.apache.spark.sql.catalyst.InternalRow;
import org.apache.spark.sql.catalyst.expressions.Attribute;
import org.apache.spark.sql.catalyst.expressions.Expression;
import org.apache.spark.sql.catalyst.expressions.aggregate.AggregateExpression;
import org.apache.spark.sql.catalyst.expressions.aggregate.AggregateFunction;
import org.apache.spark.sql.catalyst.expressions.aggregate.Partial$;
import org.apache.spark.sql.catalyst.plans.physical.Partitioning;
import org.apache.spark.sql.catalyst.plans.physical.SinglePartition$;
import org.apache.spark.sql.catalyst.plans.physical.UnknownPartitioning;
import org.apache.spark.sql.execution.ProjectExec;
import org.apache.spark.sql.execution.SparkPlan;
import org.apache.spark.sql.execution.aggregate.HashAggregateExec;
import org.apache.spark.sql.execution.metric.SQLMetric;
import org.apache.spark.sql.execution.metric.SQLMetrics;
import scala.collection.immutable.Seq;

/**
 * Takes the place of Spark's partial aggregate without grouping above a join, which would branch on
 * each value's NULL flag. Spark's final aggregate still merges the tasks' buffers.
 */
public final class LockstepAggregate extends PlanNode {
  private static final long serialVersionUID = 1;

  private final Seq<Expression> functions;
  private final Seq<Attribute> output;
  private final SparkPlan child;

  /** The child must give Lockstep's own batches. */
  public LockstepAggregate(Seq<Expression> functions, Seq<Attribute> output, SparkPlan child) {
    this.functions = functions;
    this.output = output;
    this.child = child;
  }

  /**
   * The node in place of this plan, if it is such an aggregate and all of its functions are simple.
   */
  public static SparkPlan replace(SparkPlan plan) {
    if (!(plan instanceof HashAggregateExec aggregate)
        || aggregate.groupingExpressions().nonEmpty()) {
      return plan;
    }
    SparkPlan input =
        aggregate.child() instanceof ProjectExec project
                && project.projectList().forall(Attribute.class::isInstance)
            ? project.child()
            : aggregate.child();
    List<AggregateExpression> calls = Scala.list(aggregate.aggregateExpressions());
    if (!(input instanceof LockstepJoin)
        || !input.supportsColumnar()
        || calls.isEmpty()
        || !calls.stream().allMatch(LockstepAggregate::isSimple)) {
      return plan;
    }
    SparkPlan totals =
        new LockstepAggregate(
            Scala.seq(calls.stream().map(AggregateExpression::aggregateFunction).toList()),
            Scala.seq(aggregate.output()),
            input);
    totals.copyTagsFrom(plan);
    return totals;
  }

  private static boolean isSimple(AggregateExpression call) {
    return call.mode() == Partial$.MODULE$
        && !call.isDistinct()
        && call.filter().isEmpty()
        && Totals.supports(call.aggregateFunction());
  }

  @Override
  protected List<Object> arguments() {
    return List.of(functions, output, child);
  }

  @Override
  public Seq<Attribute> output() {
    return output;
  }

  @Override
  public Seq<SparkPlan> children() {
    return Scala.seq(List.of(child));
  }

  @Override
  protected SparkPlan withInputs(List<SparkPlan> inputs) {
    return new LockstepAggregate(functions, output, inputs.get(0));
  }

  @Override
  public Partitioning outputPartitioning() {
    Partitioning below = child.outputPartitioning();
    return below == SinglePartition$.MODULE$
        ? below
        : new UnknownPartitioning(below.numPartitions());
  }

  @Override
  protected Map<String, SQLMetric> createMetrics() {
    return Map.of(
        NodeOutput.OUTPUT_ROWS, SQLMetrics.createMetric(sparkContext(), "number of output rows"));
  }

  @Override
  protected Map<String, String> details() {
    return Map.of("Partial", StringUtils.abbreviate(functions.mkString("[", ", ", "]"), 500));
  }

  @Override
  public RDD<InternalRow> doExecute() {
    List<AggregateFunction> calls =
        Scala.<Expression>list(functions).stream().map(AggregateFunction.class::cast).toList();
    List<Attribute> input = Scala.list(child.output());
    SQLMetric rows = longMetric(NodeOutput.OUTPUT_ROWS);
    return Rdds.map(
        child.executeColumnar(),
        InternalRow.class,
        (task, partition, batches) -> {
          InternalRow buffers = Totals.of(calls, input, batches);
          rows.add(1);
          return Scala.seq(List.of(buffers)).iterator();
        });
  }
}
