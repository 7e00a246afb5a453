package io.lockstep.spark.plan;

import io.lockstep.spark.exec.LaneLayout;
import io.lockstep.spark.exec.LockstepProject;
import io.lockstep.spark.rows.Expressions;
import io.lockstep.spark.shim.Scala;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;
import org.apache.spark.sql.catalyst.expressions.Attribute;
import org.apache.spark.sql.catalyst.expressions.Expression;
import org.apache.spark.sql.catalyst.expressions.IsNotNull;
import org.apache.spark.sql.execution.SparkPlan;

/**
 * A lane that reduces sorted buckets to a row for each value of their key, and perhaps of more
 * columns. Spark's generated code computes a result only when a filter or a passing row needs it,
 * so the results are inlined here, to raise no error that Spark would not.
 *
 * @param selection what is made of the reduced rows
 */
record ReducedLane(SparkPlan plan, Selection selection, Reduction reduction) {
  static Optional<DerivedLane> of(SparkPlan plan) {
    Selection above = Selection.of(plan);
    Reduction reduction = Reduction.of(above.input()).orElse(null);
    if (reduction == null || !above.filters().stream().allMatch(ReducedLane::hasKnownPlace)) {
      return Optional.empty();
    }
    Selection inlined =
        new Selection(
            above.input(),
            inline(inSparksOrder(above.filters()), reduction),
            inline(above.columns(), reduction));
    return inlined.isDeterministic()
        ? DerivedLane.ofRows(reduction.rows())
            .flatMap(new ReducedLane(plan, inlined, reduction)::over)
        : Optional.empty();
  }

  private static List<Expression> inline(List<Expression> expressions, Reduction reduction) {
    return expressions.stream().map(each -> Expressions.inline(each, reduction.results())).toList();
  }

  private static boolean hasKnownPlace(Expression filter) {
    return !(filter instanceof IsNotNull check) || check.child() instanceof Attribute;
  }

  /** Spark puts off each NULL check until another conjunct needs its column. */
  private static List<Expression> inSparksOrder(List<Expression> filters) {
    List<Expression> checks = filters.stream().filter(IsNotNull.class::isInstance).toList();
    List<Expression> ordered = new ArrayList<>();
    for (Expression filter : filters) {
      if (!checks.contains(filter)) {
        checks.stream()
            .filter(check -> check.references().subsetOf(filter.references()))
            .forEach(ordered::add);
        ordered.add(filter);
      }
    }
    return Stream.concat(ordered.stream(), checks.stream()).distinct().toList();
  }

  private Optional<DerivedLane> over(DerivedLane rows) {
    List<Attribute> stored = Scala.list(reduction.rows().output());
    return rows.buckets()
        .renumbered(
            column -> isInKey(stored.get(column)) ? selection.ordinalOf(stored.get(column)) : -1)
        .map(buckets -> new DerivedLane(buckets, layout -> nodes(rows, stored, layout)));
  }

  private boolean isInKey(Expression column) {
    return reduction.key().stream().anyMatch(column::semanticEquals);
  }

  /** The lane has as much of the wanted order as is part of the key. */
  private SparkPlan nodes(DerivedLane rows, List<Attribute> stored, LaneLayout wanted) {
    List<Expression> leading =
        Expressions.substitute(wanted.key(), selection.columns()).stream()
            .takeWhile(this::isInKey)
            .toList();
    List<Expression> order = new ArrayList<>();
    Stream.concat(leading.stream(), reduction.key().stream())
        .forEach(part -> Expressions.indexOrAdd(order, part));
    LaneLayout sorted =
        wanted.on(
            Expressions.bind(
                Expressions.substitute(wanted.bucketKey(), selection.columns()), stored),
            Expressions.bind(order, stored));
    SparkPlan reduced = reduction.planner().apply(rows.planner().apply(sorted), sorted);
    List<Attribute> columns = Scala.list(reduced.output());
    return new LockstepProject(
        wanted.on(wanted.bucketKey(), wanted.key().stream().limit(leading.size()).toList()),
        Scala.seq(plan.output()),
        Scala.seq(Expressions.bind(selection.columns(), columns)),
        Scala.seq(Expressions.bind(selection.filters(), columns)),
        reduced);
  }
}
