package io.lockstep.spark.plan;

import io.lockstep.spark.columns.Storage;
import io.lockstep.spark.exec.LaneLayout;
import io.lockstep.spark.exec.LockstepFirstRows;
import io.lockstep.spark.shim.Changes40;
import io.lockstep.spark.shim.Scala;
import io.lockstep.spark.totals.Aggregation;
import java.util.List;
import java.util.Optional;
import java.util.function.BiFunction;
import org.apache.spark.sql.catalyst.expressions.Alias;
import org.apache.spark.sql.catalyst.expressions.Attribute;
import org.apache.spark.sql.catalyst.expressions.Expression;
import org.apache.spark.sql.catalyst.expressions.Literal;
import org.apache.spark.sql.catalyst.expressions.NamedExpression;
import org.apache.spark.sql.catalyst.expressions.RowNumber;
import org.apache.spark.sql.catalyst.expressions.SortOrder;
import org.apache.spark.sql.catalyst.expressions.WindowExpression;
import org.apache.spark.sql.execution.SparkPlan;
import org.apache.spark.sql.execution.aggregate.HashAggregateExec;
import org.apache.spark.sql.execution.window.WindowExec;
import org.apache.spark.sql.execution.window.WindowGroupLimitExec;
import org.apache.spark.sql.types.DataTypes;

/**
 * Some of Spark's nodes that leave one row for each key: an aggregate, or a window that keeps the
 * first. One of Lockstep's can do that while it streams, if the rows come in the key's order.
 *
 * @param rows Spark's plan for the rows
 * @param results what gives the columns of Spark's top node, where they are not those of Lockstep's
 * @param planner puts Lockstep's node over rows in that layout
 */
record Reduction(
    SparkPlan rows,
    List<Expression> key,
    List<NamedExpression> results,
    BiFunction<SparkPlan, LaneLayout, SparkPlan> planner) {
  static Optional<Reduction> of(SparkPlan plan) {
    return (plan instanceof WindowExec window
            ? firstRows(window)
            : FinalAggregate.of(plan).flatMap(Reduction::groups))
        .filter(reduction -> reduction.key.stream().allMatch(Reduction::canBeGroupedBy));
  }

  private static Optional<Reduction> groups(FinalAggregate last) {
    HashAggregateExec partial = last.partial().orElse(null);
    if (partial == null || !Aggregates.areSimple(partial, partial.child().outputSet())) {
      return Optional.empty();
    }
    List<Expression> key = Selection.values(Scala.list(partial.groupingExpressions()));
    return Optional.of(
        new Reduction(
            partial.child(),
            key,
            last.resultsOf(partial),
            (sorted, layout) ->
                Aggregates.node(
                    partial, key, Aggregation.Step.NEIGHBOURS, layout.limits(), sorted)));
  }

  /** Spark's optimiser has found the limit, and plans it in two steps. */
  private static Optional<Reduction> firstRows(WindowExec window) {
    if (window.windowExpression().size() != 1
        || !(window.windowExpression().head() instanceof Alias number)
        || !(number.child() instanceof WindowExpression call)
        || !(call.windowFunction() instanceof RowNumber)
        || !(window.child() instanceof WindowGroupLimitExec last)
        || !(last.child() instanceof WindowGroupLimitExec partial)
        || last.limit() != 1
        || !(last.rankLikeFunction() instanceof RowNumber)
        || !last.partitionSpec().equals(window.partitionSpec())
        || !Scala.<SortOrder>list(last.orderSpec()).stream()
            .allMatch(order -> canBeSortedBy(order.child()))) {
      return Optional.empty();
    }
    return Optional.of(
        new Reduction(
            partial.child(),
            Scala.list(last.partitionSpec()),
            List.of(
                (NamedExpression)
                    number.mapChildren(value -> new Literal(1, DataTypes.IntegerType))),
            (sorted, layout) ->
                new LockstepFirstRows(layout, Scala.seq(last.orderSpec()), sorted)));
  }

  /** Spark tells some floats apart by their bits, where its sort would not. */
  static boolean canBeGroupedBy(Expression part) {
    return canBeSortedBy(part) && !Storage.of(part.dataType()).isFloating();
  }

  private static boolean canBeSortedBy(Expression part) {
    return part instanceof Attribute
        && !Changes40.isCollated(part.dataType())
        && Aggregates.canBeGroupKey(part);
  }
}
