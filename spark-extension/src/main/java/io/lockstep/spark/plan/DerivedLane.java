package io.lockstep.spark.plan;

import io.lockstep.spark.exec.LaneLayout;
import io.lockstep.spark.exec.LockstepUnion;
import io.lockstep.spark.shim.Scala;
import java.util.List;
import java.util.Optional;
import java.util.function.Function;
import java.util.function.IntUnaryOperator;
import org.apache.spark.sql.catalyst.catalog.BucketSpec;
import org.apache.spark.sql.catalyst.expressions.Attribute;
import org.apache.spark.sql.catalyst.expressions.Expression;
import org.apache.spark.sql.execution.FileSourceScanExec;
import org.apache.spark.sql.execution.SparkPlan;
import org.apache.spark.sql.execution.UnionExec;

/**
 * Rows that are computed from sorted buckets in a way that can keep their order: a union of such
 * tables, or a {@link Reduction} of one table or union. Columns are numbered as in the output of
 * Spark's plan.
 *
 * @param planner gives the nodes for a layout, whose key must be of columns and begin as the
 *     tables' does
 */
record DerivedLane(Buckets buckets, Function<LaneLayout, SparkPlan> planner) {
  /** The columns that rows are hashed by, and the first that each bucket is sorted by. */
  record Buckets(List<Integer> hashed, int count, int sorted) {
    /** Empty if one of the columns gets no number, which is -1. */
    Optional<Buckets> renumbered(IntUnaryOperator number) {
      Buckets next =
          new Buckets(
              hashed.stream().map(number::applyAsInt).toList(), count, number.applyAsInt(sorted));
      return next.hashed.contains(-1) || next.sorted < 0 ? Optional.empty() : Optional.of(next);
    }
  }

  static Optional<DerivedLane> of(SparkPlan plan) {
    return plan instanceof UnionExec ? union(plan) : ReducedLane.of(plan);
  }

  /** What can be reduced. */
  static Optional<DerivedLane> ofRows(SparkPlan plan) {
    return plan instanceof UnionExec ? union(plan) : table(plan);
  }

  private static Optional<DerivedLane> table(SparkPlan plan) {
    Selection selection = Selection.of(plan);
    if (!(selection.input() instanceof FileSourceScanExec scan)
        || !scan.bucketedScan()
        || !selection.isDeterministic()
        || ScanPlanner.whySparkScans(scan.relation(), Scala.list(scan.output())).isPresent()) {
      return Optional.empty();
    }
    BucketSpec spec = scan.relation().bucketSpec().get();
    List<String> names =
        Scala.<Attribute>list(scan.output()).stream().map(Attribute::name).toList();
    return new Buckets(
            Scala.<String>list(spec.bucketColumnNames()).stream().map(names::indexOf).toList(),
            spec.numBuckets(),
            spec.sortColumnNames().isEmpty() ? -1 : names.indexOf(spec.sortColumnNames().head()))
        .renumbered(stored -> stored < 0 ? -1 : selection.ordinalOf(scan.output().apply(stored)))
        .map(buckets -> new DerivedLane(buckets, layout -> ScanPlanner.replace(plan, layout)));
  }

  private static Optional<DerivedLane> union(SparkPlan plan) {
    List<DerivedLane> tables =
        Scala.<SparkPlan>list(plan.children()).stream()
            .flatMap(child -> table(child).stream())
            .toList();
    if (tables.size() < plan.children().size()
        || tables.stream().map(DerivedLane::buckets).distinct().count() != 1) {
      return Optional.empty();
    }
    return Optional.of(
        new DerivedLane(
            tables.get(0).buckets,
            layout ->
                new LockstepUnion(
                    layout,
                    Scala.seq(plan.output()),
                    Scala.seq(
                        tables.stream().map(table -> table.planner.apply(layout)).toList()))));
  }

  /** Empty unless the rows are hashed and sorted by parts of this key, which is of columns. */
  Optional<Placement> placement(List<Attribute> output, List<Expression> key, double bytes) {
    if (!key.stream().allMatch(Attribute.class::isInstance)) {
      return Optional.empty();
    }
    return buckets
        .renumbered(
            column -> key.stream().map(output.get(column)::semanticEquals).toList().indexOf(true))
        .map(parts -> new Placement(parts.hashed, parts.count, true, List.of(parts.sorted), bytes));
  }
}
