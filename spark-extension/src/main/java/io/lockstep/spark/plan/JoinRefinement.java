package io.lockstep.spark.plan;

import io.lockstep.spark.columns.Limits;
import io.lockstep.spark.exec.LockstepHashJoin;
import io.lockstep.spark.exec.LockstepJoin;
import io.lockstep.spark.rows.Expressions;
import io.lockstep.spark.shim.Scala;
import io.lockstep.spark.shuffle.BlockExchange;
import java.util.List;
import java.util.Optional;
import java.util.function.UnaryOperator;
import java.util.stream.IntStream;
import org.apache.spark.sql.catalyst.expressions.Expression;
import org.apache.spark.sql.catalyst.expressions.SortOrder;
import org.apache.spark.sql.catalyst.rules.Rule;
import org.apache.spark.sql.execution.FilterExec;
import org.apache.spark.sql.execution.ProjectExec;
import org.apache.spark.sql.execution.SortExec;
import org.apache.spark.sql.execution.SortPrefixUtils;
import org.apache.spark.sql.execution.SparkPlan;
import org.apache.spark.sql.execution.aggregate.HashAggregateExec;
import org.apache.spark.sql.execution.exchange.ShuffleExchangeExec;

/**
 * Finishes Lockstep's joins once Spark has added its exchanges and sorts. No change here takes away
 * a partitioning or an order, so the operators above stay valid, and a second run changes nothing.
 *
 * <ul>
 *   <li>Spark's storage-partitioned joins are fused.
 *   <li>A hash join becomes a merge if a lane is sorted, or if that saves or eases a sort of its
 *       result.
 *   <li>Its lanes cross the shuffle as blocks, and so do the groups of an aggregate in a lane or
 *       above it.
 *   <li>Totals that end a query lose their shuffle.
 * </ul>
 */
@SuppressWarnings("ReferenceEquality")
public final class JoinRefinement extends Rule<SparkPlan> {
  @Override
  public SparkPlan apply(SparkPlan plan) {
    return FinalAggregate.collected(refine(StoragePartitionedJoins.fuse(plan)));
  }

  private static SparkPlan refine(SparkPlan plan) {
    SparkPlan refined = mapChildren(plan, JoinRefinement::refine);
    if (refined instanceof LockstepJoin join) {
      boolean merges =
          join instanceof LockstepHashJoin
              && IntStream.range(0, join.children().size()).anyMatch(join::isSorted);
      return mapChildren(
          merges ? join.asMerge() : join,
          lane -> inBlocks(BlockExchange.replace(lane, join.limits()), join.limits()));
    }
    if (refined instanceof HashAggregateExec last
        && last.child() instanceof ShuffleExchangeExec shuffle) {
      return Aggregates.joinUnder(shuffle.child())
          .map(join -> inBlocks(last, join.limits()))
          .orElse(last);
    }
    return refined instanceof SortExec sort ? dropOrEase(sort) : refined;
  }

  /** The plan, with blocks for the shuffle of its aggregate if Lockstep can merge the groups. */
  private static SparkPlan inBlocks(SparkPlan plan, Limits limits) {
    if (keepsOrder(plan) || plan instanceof BlockExchange) {
      return mapChildren(plan, child -> inBlocks(child, limits));
    }
    return FinalAggregate.of(plan).filter(ShuffledGroups::canMerge).isPresent()
        ? mapChildren(plan, child -> BlockExchange.replace(child, limits))
        : plan;
  }

  private static SparkPlan dropOrEase(SortExec sort) {
    return merged(sort.child())
        .filter(child ->
            !sort.global() && SortOrder.orderingSatisfies(child.outputOrdering(), sort.sortOrder()))
        .orElseGet(() -> ease(sort));
  }

  /**
   * Unless it can sort by radix, Spark merges the runs that it finds in its input. Its own join
   * would give it long ones, even through a shuffle, if it sorts by the key first.
   */
  private static SparkPlan ease(SortExec sort) {
    SortOrder first = sort.sortOrder().head();
    return sort.sortOrder().size() == 1 && SortPrefixUtils.canSortFullyWithPrefix(first)
        ? sort
        : mapChildren(sort, child -> inRunsOf(first.child(), child));
  }

  /** The plan with a merge for the join under it, if the value comes from that join's key. */
  private static SparkPlan inRunsOf(Expression value, SparkPlan plan) {
    if (plan instanceof LockstepHashJoin join) {
      return join.leadsKey(value.references()) ? join.asMerge() : join;
    }
    Expression below =
        plan instanceof ProjectExec project
            ? Expressions.inline(value, Scala.list(project.projectList()))
            : value;
    return keepsOrder(plan) || plan instanceof ShuffleExchangeExec
        ? mapChildren(plan, child -> inRunsOf(below, child))
        : plan;
  }

  static boolean keepsOrder(SparkPlan plan) {
    return plan instanceof ProjectExec || plan instanceof FilterExec;
  }

  /** The plan with a merge for the join that it filters or projects, if it has one. */
  private static Optional<SparkPlan> merged(SparkPlan plan) {
    if (keepsOrder(plan)) {
      return merged(plan.children().head()).map(child -> plan.mapChildren(old -> child));
    }
    return plan instanceof LockstepJoin join ? Optional.of(join.asMerge()) : Optional.empty();
  }

  /** Spark's own would keep each old child that equals its new one, as exchanges do. */
  private static SparkPlan mapChildren(SparkPlan plan, UnaryOperator<SparkPlan> change) {
    List<SparkPlan> before = Scala.list(plan.children());
    List<SparkPlan> after = before.stream().map(change).toList();
    if (IntStream.range(0, before.size())
        .allMatch(child -> before.get(child) == after.get(child))) {
      return plan;
    }
    SparkPlan copy = plan.withNewChildrenInternal(Scala.<SparkPlan>seq(after).toIndexedSeq());
    copy.copyTagsFrom(plan);
    return copy;
  }
}
