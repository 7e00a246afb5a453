package io.lockstep.spark.plan;

import io.lockstep.spark.columns.Storage;
import io.lockstep.spark.exec.LockstepAggregate;
import io.lockstep.spark.exec.LockstepJoin;
import io.lockstep.spark.rows.Expressions;
import io.lockstep.spark.shim.Scala;
import io.lockstep.spark.totals.Totals;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.apache.spark.sql.catalyst.expressions.Alias;
import org.apache.spark.sql.catalyst.expressions.Attribute;
import org.apache.spark.sql.catalyst.expressions.ExprId;
import org.apache.spark.sql.catalyst.expressions.Expression;
import org.apache.spark.sql.catalyst.expressions.NamedExpression;
import org.apache.spark.sql.catalyst.expressions.SortOrder;
import org.apache.spark.sql.catalyst.expressions.aggregate.AggregateExpression;
import org.apache.spark.sql.catalyst.expressions.aggregate.Partial$;
import org.apache.spark.sql.execution.ProjectExec;
import org.apache.spark.sql.execution.SparkPlan;
import org.apache.spark.sql.execution.aggregate.HashAggregateExec;
import org.apache.spark.sql.types.AtomicType;

/** Puts {@link LockstepAggregate} in place of Spark's simple aggregates above a join. */
final class Aggregates {
  private Aggregates() {}

  static SparkPlan replace(SparkPlan plan) {
    return plan instanceof HashAggregateExec aggregate
        ? partial(aggregate, true)
            .or(() -> FinalAggregate.of(aggregate).flatMap(Aggregates::complete))
            .orElse(plan)
        : plan;
  }

  /** Only groups that are neighbours are sure to come out once. */
  private static Optional<SparkPlan> partial(HashAggregateExec aggregate, boolean mayHash) {
    SparkPlan input = aggregate.child();
    Map<ExprId, Expression> computed = new HashMap<>();
    if (input instanceof ProjectExec project) {
      input = project.child();
      for (NamedExpression column : Scala.<NamedExpression>list(project.projectList())) {
        if (column instanceof Alias alias) {
          computed.put(alias.exprId(), alias.child());
        }
      }
    }
    List<AggregateExpression> calls = Scala.list(aggregate.aggregateExpressions());
    if (!(input instanceof LockstepJoin join)
        || !join.supportsColumnar()
        || aggregate.requiredChildDistributionExpressions().isDefined()
        || aggregate.output().isEmpty()) {
      return Optional.empty();
    }
    List<Expression> key = new ArrayList<>();
    for (NamedExpression part : Scala.<NamedExpression>list(aggregate.groupingExpressions())) {
      key.add(
          Expressions.replace(
              part instanceof Alias alias ? alias.child() : (Expression) part,
              Attribute.class,
              column -> computed.getOrDefault(column.exprId(), column)));
    }
    boolean hashed = !comesInGroups(join, key);
    if ((hashed && !(mayHash && key.stream().allMatch(Aggregates::canBeHashed)))
        || !calls.stream()
            .allMatch(call ->
                isSimple(call, !key.isEmpty())
                    && call.aggregateFunction().references().subsetOf(join.outputSet()))) {
      return Optional.empty();
    }
    LockstepAggregate totals =
        new LockstepAggregate(
            Scala.seq(key),
            hashed,
            Scala.seq(calls.stream().map(AggregateExpression::aggregateFunction).toList()),
            Scala.seq(aggregate.output()),
            join.limits(),
            join);
    totals.copyTagsFrom(aggregate);
    return totals.isPartitionedLike(aggregate) ? Optional.of(totals) : Optional.empty();
  }

  /** Text that is computed for a whole batch could take any amount of memory. */
  private static boolean canBeHashed(Expression part) {
    return part.deterministic()
        && part.dataType() instanceof AtomicType
        && Storage.find(part.dataType())
            .filter(
                held -> held.canBeKey() && (Expressions.isColumn(part) || !held.ordersAsBytes()))
            .isPresent();
  }

  private static boolean isSimple(AggregateExpression call, boolean grouped) {
    return call.mode() instanceof Partial$
        && !call.isDistinct()
        && call.filter().isEmpty()
        && Totals.supports(call.aggregateFunction(), grouped);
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
    HashAggregateExec node = last.node();
    if (!(node.child() instanceof HashAggregateExec below)
        || node.groupingExpressions().isEmpty()
        || !node.groupingExpressions().equals(below.groupingExpressions())
        || last.calls().size() != below.aggregateExpressions().size()) {
      return Optional.empty();
    }
    List<Attribute> buffer =
        Scala.<Attribute>list(below.output()).stream()
            .skip(node.groupingExpressions().size())
            .toList();
    Optional<SparkPlan> results =
        partial(below, false)
            .map(groups -> new ProjectExec(Scala.seq(last.results(buffer)), groups));
    results.ifPresent(project -> project.copyTagsFrom(node));
    return results;
  }
}
