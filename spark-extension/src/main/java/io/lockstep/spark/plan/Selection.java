package io.lockstep.spark.plan;

import io.lockstep.spark.rows.Expressions;
import io.lockstep.spark.shim.Scala;
import java.util.List;
import org.apache.spark.sql.catalyst.expressions.Alias;
import org.apache.spark.sql.catalyst.expressions.Expression;
import org.apache.spark.sql.catalyst.expressions.NamedExpression;
import org.apache.spark.sql.execution.FilterExec;
import org.apache.spark.sql.execution.ProjectExec;
import org.apache.spark.sql.execution.SparkPlan;

/**
 * A physical plan, seen as some input under at most one filter and then one projection.
 *
 * @param filters conjuncts
 * @param columns one over the input for each of the plan's own
 */
record Selection(SparkPlan input, List<Expression> filters, List<Expression> columns) {
  static Selection of(SparkPlan plan) {
    SparkPlan below = plan instanceof ProjectExec project ? project.child() : plan;
    List<Expression> columns =
        values(
            Scala.<NamedExpression>list(
                plan instanceof ProjectExec project ? project.projectList() : plan.output()));
    return below instanceof FilterExec filter
        ? new Selection(filter.child(), Expressions.conjuncts(filter.condition()), columns)
        : new Selection(below, List.of(), columns);
  }

  static List<Expression> values(List<NamedExpression> columns) {
    return columns.stream()
        .map(column -> column instanceof Alias alias ? alias.child() : (Expression) column)
        .toList();
  }

  boolean isDeterministic() {
    return filters.stream().allMatch(Expression::deterministic)
        && columns.stream().allMatch(Expression::deterministic);
  }

  /** The first of the plan's columns that is this one of the input as it is, or -1. */
  int ordinalOf(Expression inputColumn) {
    return columns.stream().map(inputColumn::semanticEquals).toList().indexOf(true);
  }
}
