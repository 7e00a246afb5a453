package io.lockstep.spark.plan;

import io.lockstep.spark.columns.Limits;
import io.lockstep.spark.columns.Storage;
import io.lockstep.spark.exec.LockstepAggregate;
import io.lockstep.spark.exec.LockstepJoin;
import io.lockstep.spark.exec.LockstepScan;
import io.lockstep.spark.rows.Expressions;
import io.lockstep.spark.shim.Scala;
import io.lockstep.spark.totals.Aggregation.Step;
import io.lockstep.spark.totals.Totals;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import org.apache.spark.sql.catalyst.expressions.Alias;
import org.apache.spark.sql.catalyst.expressions.Attribute;
import org.apache.spark.sql.catalyst.expressions.AttributeSet;
import org.apache.spark.sql.catalyst.expressions.Expression;
import org.apache.spark.sql.catalyst.expressions.If;
import org.apache.spark.sql.catalyst.expressions.Literal;
import org.apache.spark.sql.catalyst.expressions.NamedExpression;
import org.apache.spark.sql.catalyst.expressions.SortOrder;
import org.apache.spark.sql.catalyst.expressions.aggregate.AggregateExpression;
import org.apache.spark.sql.catalyst.expressions.aggregate.AggregateFunction;
import org.apache.spark.sql.catalyst.expressions.aggregate.Partial$;
import org.apache.spark.sql.execution.ProjectExec;
import org.apache.spark.sql.execution.SparkPlan;
import org.apache.spark.sql.execution.aggregate.HashAggregateExec;
import org.apache.spark.sql.types.AtomicType;

/**
 * Puts {@link LockstepAggregate} in place of Spark's simple aggregates, above a join or in a lane.
 */
final class Aggregates {
  private Aggregates() {}

  static SparkPlan replace(SparkPlan plan) {
    return plan instanceof HashAggregateExec aggregate
        ? ofJoin(aggregate, Step.HASHED)
            .or(() ->
                FinalAggregate.of(aggregate)
                    .flatMap(last -> complete(last).or(() -> ShuffledGroups.merge(last))))
            .orElse(plan)
        : plan;
  }

  /** A first step whose groups go into blocks, where a repeated key costs little. */
  static Optional<SparkPlan> beforeBlocks(SparkPlan plan, Limits limits) {
    return plan instanceof HashAggregateExec partial
        ? ofJoin(partial, Step.HASHED_LOOSELY).or(() -> ofTable(partial, limits))
        : Optional.empty();
  }

  /** The join under a first step that Lockstep can take. */
  static Optional<LockstepJoin> joinUnder(SparkPlan plan) {
    return plan instanceof HashAggregateExec partial
        ? ofJoin(partial, Step.HASHED).map(step -> (LockstepJoin) step.children().head())
        : Optional.empty();
  }

  /** Groups that are not neighbours take that step, or are left to Spark if it needs neighbours. */
  private static Optional<SparkPlan> ofJoin(HashAggregateExec aggregate, Step scattered) {
    SparkPlan below = aggregate.child();
    SparkPlan input = below instanceof ProjectExec project ? project.child() : below;
    List<NamedExpression> computed =
        below instanceof ProjectExec project ? Scala.list(project.projectList()) : List.of();
    if (!(input instanceof LockstepJoin join)
        || !join.supportsColumnar()
        || aggregate.requiredChildDistributionExpressions().isDefined()
        || aggregate.output().isEmpty()) {
      return Optional.empty();
    }
    List<Expression> key = new ArrayList<>();
    for (NamedExpression part : Scala.<NamedExpression>list(aggregate.groupingExpressions())) {
      key.add(
          Expressions.inline(
              part instanceof Alias alias ? alias.child() : (Expression) part, computed));
    }
    boolean hashed = !comesInGroups(join, key);
    if ((hashed
            && !(scattered != Step.NEIGHBOURS && key.stream().allMatch(Aggregates::canBeGroupKey)))
        || !areSimple(aggregate, join.outputSet())) {
      return Optional.empty();
    }
    LockstepAggregate totals =
        node(aggregate, key, hashed ? scattered : Step.NEIGHBOURS, join.limits(), join);
    totals.copyTagsFrom(aggregate);
    return totals.isPartitionedLike(aggregate) ? Optional.of(totals) : Optional.empty();
  }

  /** The first step of an aggregate, if it and the table under it can both be Lockstep's. */
  private static Optional<SparkPlan> ofTable(HashAggregateExec partial, Limits limits) {
    if (partial.requiredChildDistributionExpressions().isDefined()
        || partial.groupingExpressions().isEmpty()
        || !areSimple(partial, partial.child().outputSet())) {
      return Optional.empty();
    }
    List<Expression> key = Selection.values(Scala.list(partial.groupingExpressions()));
    if (!key.stream().allMatch(Aggregates::canBeGroupKey)
        || !(ScanPlanner.asSplits(partial.child(), limits) instanceof LockstepScan scan)) {
      return Optional.empty();
    }
    SparkPlan groups = node(partial, key, Step.HASHED_LOOSELY, limits, scan);
    groups.copyTagsFrom(partial);
    return Optional.of(groups);
  }

  /** Whether Lockstep can compute this first step's functions from those columns. */
  static boolean areSimple(HashAggregateExec aggregate, AttributeSet columns) {
    return Scala.<AggregateExpression>list(aggregate.aggregateExpressions()).stream()
        .allMatch(call ->
            call.mode() instanceof Partial$
                && !call.isDistinct()
                && Totals.supports(
                    (AggregateFunction) filtered(call), aggregate.groupingExpressions().nonEmpty())
                && filtered(call).references().subsetOf(columns));
  }

  static LockstepAggregate node(
      HashAggregateExec aggregate,
      List<Expression> key,
      Step step,
      Limits limits,
      SparkPlan input) {
    return new LockstepAggregate(
        Scala.seq(key),
        step,
        Scala.seq(
            Scala.<AggregateExpression>list(aggregate.aggregateExpressions()).stream()
                .map(Aggregates::filtered)
                .toList()),
        Scala.seq(aggregate.output()),
        limits,
        input);
  }

  /** Text that is computed for a whole batch could take any amount of memory. */
  static boolean canBeGroupKey(Expression part) {
    return part.deterministic()
        && part.dataType() instanceof AtomicType
        && Storage.find(part.dataType())
            .filter(
                held -> held.canBeKey() && (Expressions.isColumn(part) || !held.ordersAsBytes()))
            .isPresent();
  }

  /** Simple functions pass over NULLs, so a {@code FILTER} clause can go into their input. */
  private static Expression filtered(AggregateExpression call) {
    AggregateFunction function = call.aggregateFunction();
    return call.filter().isEmpty()
        ? function
        : function.mapChildren(
            input -> new If(call.filter().get(), input, new Literal(null, input.dataType())));
  }

  /** Whether the key's columns, in any order, are the leading ones of the join's order. */
  private static boolean comesInGroups(LockstepJoin join, List<Expression> key) {
    List<Expression> rest = new ArrayList<>(key);
    for (SortOrder part : Scala.<SortOrder>list(join.outputOrdering())) {
      if (!rest.removeIf(
          column ->
              column instanceof Attribute && part.children().exists(column::semanticEquals))) {
        break;
      }
    }
    return rest.isEmpty();
  }

  /** With no shuffle under it, a final aggregate would have one buffer for each group to merge. */
  private static Optional<SparkPlan> complete(FinalAggregate last) {
    Optional<SparkPlan> results =
        last.partial()
            .flatMap(below ->
                ofJoin(below, Step.NEIGHBOURS)
                    .map(groups -> new ProjectExec(Scala.seq(last.resultsOf(below)), groups)));
    results.ifPresent(project -> project.copyTagsFrom(last.node()));
    return results;
  }
}
