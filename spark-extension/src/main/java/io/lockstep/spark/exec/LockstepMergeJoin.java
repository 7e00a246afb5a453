package io.lockstep.spark.exec;

import io.lockstep.spark.join.Chain;
import io.lockstep.spark.shim.PlanNode;
import io.lockstep.spark.shim.Scala;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import org.apache.spark.sql.catalyst.expressions.Attribute;
import org.apache.spark.sql.catalyst.expressions.Expression;
import org.apache.spark.sql.catalyst.expressions.SortOrder;
import org.apache.spark.sql.execution.SparkPlan;
import scala.collection.immutable.Seq;

/** Merges its children, and itself sorts those that are not in key order. */
public final class LockstepMergeJoin extends LockstepJoin {
  private static final long serialVersionUID = 1;

  public LockstepMergeJoin(
      Chain chain,
      JoinLayout layout,
      Seq<Attribute> output,
      Seq<Expression> pool,
      Seq<SparkPlan> children,
      JoinText text) {
    super(chain, layout, output, pool, children, text);
  }

  @Override
  protected SparkPlan withInputs(List<SparkPlan> inputs) {
    return new LockstepMergeJoin(chain, layout, output(), pool, Scala.seq(inputs), text());
  }

  @Override
  public Seq<SortOrder> outputOrdering() {
    return Scala.seq(
        new OutputLayout(this, layout).order().stream().map(PlanNode::ascending).toList());
  }

  @Override
  protected Map<String, String> details() {
    Map<String, String> details = super.details();
    List<Integer> sorts =
        IntStream.range(0, children().size())
            .filter(child -> !isSorted(child))
            .mapToObj(child -> child + 1)
            .toList();
    if (!sorts.isEmpty()) {
      details.put("Lanes to sort", sorts.toString());
    }
    return details;
  }
}
