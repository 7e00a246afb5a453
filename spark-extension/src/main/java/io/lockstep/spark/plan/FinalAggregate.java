package io.lockstep.spark.plan;

import io.lockstep.spark.exec.LockstepJoin;
import io.lockstep.spark.exec.LockstepTotals;
import io.lockstep.spark.rows.Expressions;
import io.lockstep.spark.shim.Scala;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Function;
import org.apache.spark.sql.catalyst.expressions.Attribute;
import org.apache.spark.sql.catalyst.expressions.ExprId;
import org.apache.spark.sql.catalyst.expressions.Expression;
import org.apache.spark.sql.catalyst.expressions.NamedExpression;
import org.apache.spark.sql.catalyst.expressions.PlanExpression;
import org.apache.spark.sql.catalyst.expressions.UserDefinedExpression;
import org.apache.spark.sql.catalyst.expressions.aggregate.AggregateExpression;
import org.apache.spark.sql.catalyst.expressions.aggregate.DeclarativeAggregate;
import org.apache.spark.sql.catalyst.expressions.aggregate.Final$;
import org.apache.spark.sql.execution.SparkPlan;
import org.apache.spark.sql.execution.adaptive.QueryStageExec;
import org.apache.spark.sql.execution.aggregate.HashAggregateExec;
import org.apache.spark.sql.execution.exchange.Exchange;
import org.apache.spark.sql.execution.exchange.ShuffleExchangeExec;

/** Spark's last step of an aggregate, whose functions are all defined by expressions. */
record FinalAggregate(HashAggregateExec node, List<AggregateExpression> calls) {
  /** With more tasks a further stage is no matter, and their results would weigh on the driver. */
  private static final int MOST_TASKS = 256;

  static Optional<FinalAggregate> of(SparkPlan plan) {
    if (!(plan instanceof HashAggregateExec aggregate)
        || aggregate.requiredChildDistributionExpressions().isEmpty()) {
      return Optional.empty();
    }
    List<AggregateExpression> calls = Scala.list(aggregate.aggregateExpressions());
    return calls.stream()
            .allMatch(call ->
                call.mode() instanceof Final$
                    && call.aggregateFunction() instanceof DeclarativeAggregate)
        ? Optional.of(new FinalAggregate(aggregate, calls))
        : Optional.empty();
  }

  /**
   * A whole query's plan, with {@link LockstepTotals} on top if it ends in totals of a small join.
   * The join must have no shuffle left to run: AQE counts them to choose between its plans.
   */
  static SparkPlan collected(SparkPlan plan) {
    return of(plan)
        .filter(FinalAggregate::suitsTheDriver)
        .map(FinalAggregate::asTotals)
        .orElse(plan);
  }

  private boolean suitsTheDriver() {
    if (node.groupingExpressions().nonEmpty()
        || !(node.child() instanceof ShuffleExchangeExec shuffle)
        || !(shuffle.child() instanceof HashAggregateExec partial)) {
      return false;
    }
    SparkPlan input = partial.child();
    while (JoinRefinement.keepsOrder(input)) {
      input = input.children().head();
    }
    return input instanceof LockstepJoin
        && !input.exists(below ->
            below instanceof Exchange
                || (below instanceof QueryStageExec stage && !stage.isMaterialized()))
        && input.outputPartitioning().numPartitions() <= MOST_TASKS
        && Scala.<NamedExpression>list(node.resultExpressions()).stream()
            .allMatch(result -> needsNoTask((Expression) result));
  }

  private static boolean needsNoTask(Expression result) {
    return result.deterministic()
        && !result.exists(
            part -> part instanceof UserDefinedExpression || part instanceof PlanExpression<?>);
  }

  private SparkPlan asTotals() {
    List<Attribute> buffer = ofEach(DeclarativeAggregate::aggBufferAttributes);
    List<Attribute> both = new ArrayList<>(buffer);
    both.addAll(ofEach(DeclarativeAggregate::inputAggBufferAttributes));
    List<Expression> results = Selection.values(results(buffer));
    SparkPlan totals =
        new LockstepTotals(
            Scala.seq(ofEach(DeclarativeAggregate::initialValues)),
            Scala.seq(Expressions.bind(ofEach(DeclarativeAggregate::mergeExpressions), both)),
            Scala.seq(Expressions.bind(results, buffer)),
            Scala.seq(node.output()),
            node.child().children().head());
    totals.copyTagsFrom(node);
    return totals;
  }

  /** The step right under this one, if that makes the same groups. */
  Optional<HashAggregateExec> partial() {
    return node.child() instanceof HashAggregateExec below
            && node.groupingExpressions().nonEmpty()
            && node.groupingExpressions().equals(below.groupingExpressions())
            && calls.size() == below.aggregateExpressions().size()
        ? Optional.of(below)
        : Optional.empty();
  }

  /** The output, where that step gives each group once. */
  List<NamedExpression> resultsOf(SparkPlan partial) {
    return results(
        Scala.<Attribute>list(partial.output()).stream()
            .skip(node.groupingExpressions().size())
            .toList());
  }

  /** The output, over columns that hold the functions' finished buffers. */
  private List<NamedExpression> results(List<Attribute> buffer) {
    Map<ExprId, Expression> values = new HashMap<>();
    List<Attribute> fields = ofEach(DeclarativeAggregate::aggBufferAttributes);
    for (int i = 0; i < fields.size(); i++) {
      values.put(fields.get(i).exprId(), buffer.get(i));
    }
    for (AggregateExpression call : calls) {
      values.put(call.resultId(), substitute(function(call).evaluateExpression(), values));
    }
    return Scala.<NamedExpression>list(node.resultExpressions()).stream()
        .map(column -> (NamedExpression) substitute((Expression) column, values))
        .toList();
  }

  private <T> List<T> ofEach(
      Function<DeclarativeAggregate, scala.collection.Iterable<? extends T>> part) {
    return calls.stream()
        .flatMap(call -> Scala.<T>list(part.apply(function(call))).stream())
        .toList();
  }

  private static DeclarativeAggregate function(AggregateExpression call) {
    return (DeclarativeAggregate) call.aggregateFunction();
  }

  private static Expression substitute(Expression expression, Map<ExprId, Expression> values) {
    return Expressions.replace(
        expression, Attribute.class, column -> values.getOrDefault(column.exprId(), column));
  }
}
