package io.lockstep.spark.plan;

import io.lockstep.spark.exec.LockstepAggregate;
import io.lockstep.spark.rows.Expressions;
import io.lockstep.spark.shim.Scala;
import io.lockstep.spark.shuffle.BlockExchange;
import io.lockstep.spark.totals.Aggregation;
import io.lockstep.spark.totals.Totals;
import java.util.List;
import java.util.Optional;
import org.apache.spark.sql.catalyst.expressions.Attribute;
import org.apache.spark.sql.catalyst.expressions.ExprId;
import org.apache.spark.sql.catalyst.expressions.Expression;
import org.apache.spark.sql.catalyst.expressions.aggregate.AggregateExpression;
import org.apache.spark.sql.execution.ProjectExec;
import org.apache.spark.sql.execution.SparkPlan;
import org.apache.spark.sql.execution.adaptive.AQEShuffleReadExec;
import org.apache.spark.sql.execution.adaptive.QueryStageExec;
import org.apache.spark.sql.execution.exchange.ReusedExchangeExec;

/** The last step of an aggregate whose groups cross a shuffle as blocks, as those of a lane do. */
final class ShuffledGroups {
  private ShuffledGroups() {}

  /** The input must be the key's columns, and then the buffers of simple functions. */
  static boolean canMerge(FinalAggregate last) {
    List<Expression> key = key(last);
    List<Attribute> input = Scala.list(last.node().child().output());
    int fields =
        last.calls().stream()
            .mapToInt(call -> call.aggregateFunction().aggBufferAttributes().size())
            .sum();
    return !key.isEmpty()
        && input.size() == key.size() + fields
        && input.subList(0, key.size()).equals(key)
        && key.stream().allMatch(Reduction::canBeGroupedBy)
        && last.calls().stream().allMatch(call -> Totals.canMerge(call.aggregateFunction()));
  }

  static Optional<SparkPlan> merge(FinalAggregate last) {
    SparkPlan input = last.node().child();
    return exchange(input)
        .filter(blocks -> canMerge(last))
        .map(blocks -> {
          SparkPlan groups =
              new LockstepAggregate(
                  Scala.seq(key(last)),
                  Aggregation.Step.MERGING,
                  Scala.seq(last.calls().stream().map(ShuffledGroups::function).toList()),
                  Scala.seq(input.output()),
                  blocks.limits(),
                  input);
          SparkPlan results = new ProjectExec(Scala.seq(last.resultsOf(groups)), groups);
          results.copyTagsFrom(last.node());
          return results;
        });
  }

  /** Its input is not among this step's, so its number must not tell equal plans apart. */
  private static Expression function(AggregateExpression call) {
    return Expressions.replace(
        call.aggregateFunction(), Attribute.class, column -> column.withExprId(ExprId.apply(0)));
  }

  private static List<Expression> key(FinalAggregate last) {
    return Selection.values(Scala.list(last.node().groupingExpressions()));
  }

  private static Optional<BlockExchange> exchange(SparkPlan plan) {
    if (plan instanceof AQEShuffleReadExec read) {
      return exchange(read.child());
    } else if (plan instanceof QueryStageExec stage) {
      return exchange(stage.plan());
    } else if (plan instanceof ReusedExchangeExec reused) {
      return exchange(reused.child());
    }
    return plan instanceof BlockExchange blocks ? Optional.of(blocks) : Optional.empty();
  }
}
