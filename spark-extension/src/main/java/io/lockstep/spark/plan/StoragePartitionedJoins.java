package io.lockstep.spark.plan;

import io.lockstep.spark.exec.JoinText;
import io.lockstep.spark.exec.LockstepJoin;
import io.lockstep.spark.settings.Setting;
import io.lockstep.spark.shim.Scala;
import java.util.List;
import java.util.Optional;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.apache.spark.sql.catalyst.expressions.And;
import org.apache.spark.sql.catalyst.expressions.EqualTo;
import org.apache.spark.sql.catalyst.expressions.Expression;
import org.apache.spark.sql.catalyst.expressions.NamedExpression;
import org.apache.spark.sql.catalyst.expressions.SortOrder;
import org.apache.spark.sql.catalyst.plans.logical.Filter;
import org.apache.spark.sql.catalyst.plans.logical.Join;
import org.apache.spark.sql.catalyst.plans.logical.JoinHint;
import org.apache.spark.sql.catalyst.plans.logical.LogicalPlan;
import org.apache.spark.sql.catalyst.plans.logical.OneRowRelation;
import org.apache.spark.sql.catalyst.plans.logical.Project;
import org.apache.spark.sql.catalyst.plans.logical.Sort;
import org.apache.spark.sql.execution.FilterExec;
import org.apache.spark.sql.execution.ProjectExec;
import org.apache.spark.sql.execution.SortExec;
import org.apache.spark.sql.execution.SparkPlan;
import org.apache.spark.sql.execution.adaptive.LogicalQueryStage;
import org.apache.spark.sql.execution.aggregate.HashAggregateExec;
import org.apache.spark.sql.execution.datasources.v2.BatchScanExec;
import org.apache.spark.sql.execution.exchange.Exchange;
import org.apache.spark.sql.execution.joins.SortMergeJoinExec;
import scala.Option;

/**
 * Fuses the sort-merge joins that Spark has lined up on its sources' own partitions, which it does
 * only under its own joins. Each of those joins the same partition of its two sides, so one node
 * over the same partition of every lane gives the same rows, however Spark aligned them.
 */
final class StoragePartitionedJoins {
  private static final String UNORDERED =
      "its source reports no order, and the rows may be needed in key order; have the source report one, or aggregate the result";

  private StoragePartitionedJoins() {}

  static SparkPlan fuse(SparkPlan plan) {
    return plan.exists(BatchScanExec.class::isInstance) && Setting.ENABLED.get(plan.conf())
        ? fuse(plan, true)
        : plan;
  }

  private static SparkPlan fuse(SparkPlan plan, boolean orderMatters) {
    Optional<SparkPlan> fused =
        plan instanceof SortMergeJoinExec join && readsOnlySources(join)
            ? node(join, orderMatters)
            : Optional.empty();
    boolean mattersBelow = JoinRefinement.keepsOrder(plan) ? orderMatters : !ignoresOrder(plan);
    return fused.orElseGet(() -> plan.mapChildren(child -> fuse(child, mattersBelow)));
  }

  /** Spark drops a user's sort where its join gives that order, and leaves no trace of it. */
  private static boolean ignoresOrder(SparkPlan plan) {
    return plan instanceof SortExec
        || ((plan instanceof HashAggregateExec || plan instanceof Exchange)
            && plan.logicalLink().exists(logical -> !logical.exists(Sort.class::isInstance)));
  }

  private static boolean readsOnlySources(SparkPlan plan) {
    return plan.children().isEmpty()
        ? plan instanceof BatchScanExec
        : !(plan instanceof Exchange)
            && plan.children().forall(StoragePartitionedJoins::readsOnlySources);
  }

  private static Optional<SparkPlan> node(SortMergeJoinExec top, boolean orderMatters) {
    DraftChain draft = new ChainFinder(join -> chain -> {}).find(logical(top));
    if (draft == null
        || !draft.lanes.stream().allMatch(lane -> lane.plan instanceof LogicalQueryStage)) {
      return Optional.empty();
    }
    List<SparkPlan> children =
        draft.lanes.stream().map(lane -> ((LogicalQueryStage) lane.plan).physicalPlan()).toList();
    List<JoinText.Lane> reasons =
        draft.lanes.stream()
            .map(lane -> new JoinText.Lane(Tables.describe(lane.plan), "", UNORDERED))
            .toList();
    LockstepJoin hash = NodeBuilder.inPlace(draft, top, children, reasons);
    LockstepJoin node = orderMatters ? hash.asMerge() : hash;
    node.copyTagsFrom(top);
    return Optional.<SparkPlan>of(node)
        .filter(own ->
            !orderMatters
                || SortOrder.orderingSatisfies(own.outputOrdering(), top.outputOrdering()));
  }

  /** The joins as they were before planning, over leaves that hold the lanes' plans. */
  private static LogicalPlan logical(SparkPlan plan) {
    if (plan instanceof SortMergeJoinExec join) {
      Optional<Expression> condition =
          Stream.concat(
                  IntStream.range(0, join.leftKeys().size())
                      .<Expression>mapToObj(part ->
                          new EqualTo(join.leftKeys().apply(part), join.rightKeys().apply(part))),
                  Scala.optional(join.condition()).stream())
              .reduce(And::new);
      return new Join(
          logical(unsorted(join.left())),
          logical(unsorted(join.right())),
          join.joinType(),
          Option.apply(condition.orElseThrow()),
          JoinHint.NONE());
    } else if (plan instanceof ProjectExec project && endsInJoin(project)) {
      return new Project(project.projectList(), logical(project.child()));
    } else if (plan instanceof FilterExec filter && endsInJoin(filter)) {
      return new Filter(filter.condition(), logical(filter.child()));
    }
    // Only the lane's size and its name are read from below the projection.
    LogicalPlan origin =
        Scala.optional(plan.collectLeaves().head().logicalLink()).orElseGet(OneRowRelation::new);
    return new LogicalQueryStage(
        new Project(Scala.<NamedExpression>seq(plan.output()), origin), plan);
  }

  /** Without the sort that Spark added for the join. */
  private static SparkPlan unsorted(SparkPlan side) {
    return side instanceof SortExec sort && !sort.global() ? sort.child() : side;
  }

  private static boolean endsInJoin(SparkPlan plan) {
    return JoinRefinement.keepsOrder(plan)
        ? endsInJoin(plan.children().head())
        : plan instanceof SortMergeJoinExec;
  }
}
