package io.lockstep.spark.plan;

import io.lockstep.spark.shim.Scala;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.IntStream;
import org.apache.spark.sql.catalyst.catalog.BucketSpec;
import org.apache.spark.sql.catalyst.expressions.Alias;
import org.apache.spark.sql.catalyst.expressions.Attribute;
import org.apache.spark.sql.catalyst.expressions.DynamicPruning;
import org.apache.spark.sql.catalyst.expressions.ExprId;
import org.apache.spark.sql.catalyst.expressions.Expression;
import org.apache.spark.sql.catalyst.expressions.NamedExpression;
import org.apache.spark.sql.catalyst.plans.logical.Filter;
import org.apache.spark.sql.catalyst.plans.logical.LogicalPlan;
import org.apache.spark.sql.catalyst.plans.logical.Project;
import org.apache.spark.sql.execution.datasources.HadoopFsRelation;
import org.apache.spark.sql.execution.datasources.LogicalRelation;
import org.apache.spark.sql.internal.SQLConf;

/**
 * A bucketed table under deterministic filters and projections.
 *
 * @param columns the table's name for each column that comes through unchanged
 * @param whySparkScans empty if {@code LockstepScan} can read the table
 */
record BucketedTable(
    BucketSpec spec,
    Map<ExprId, String> columns,
    boolean prunedDynamically,
    Optional<String> whySparkScans) {
  static Optional<BucketedTable> under(LogicalPlan plan) {
    if (plan instanceof LogicalRelation relation
        && relation.relation() instanceof HadoopFsRelation files
        && SQLConf.get().bucketingEnabled()) {
      return Scala.optional(files.bucketSpec()).map(spec -> of(relation, files, spec));
    }
    if (plan instanceof Filter filter && filter.condition().deterministic()) {
      boolean pruned = filter.condition().exists(DynamicPruning.class::isInstance);
      return under(filter.child())
          .map(table ->
              new BucketedTable(
                  table.spec,
                  table.columns,
                  table.prunedDynamically || pruned,
                  table.whySparkScans));
    }
    if (plan instanceof Project project
        && project.projectList().forall(column -> ((Expression) column).deterministic())) {
      return under(project.child())
          .map(table -> table.withRenames(Scala.list(project.projectList())));
    }
    return Optional.empty();
  }

  private static BucketedTable of(
      LogicalRelation relation, HadoopFsRelation files, BucketSpec spec) {
    Map<ExprId, String> columns = new HashMap<>();
    Scala.<Attribute>list(relation.output())
        .forEach(column -> columns.put(column.exprId(), column.name()));
    return new BucketedTable(
        spec, columns, false, ScanPlanner.whySparkScans(files, Scala.list(relation.output())));
  }

  private BucketedTable withRenames(List<NamedExpression> projections) {
    for (NamedExpression projection : projections) {
      if (projection instanceof Alias alias) {
        nameOf(alias.child()).ifPresent(name -> columns.put(alias.exprId(), name));
      }
    }
    return this;
  }

  Optional<String> nameOf(Expression expression) {
    return expression instanceof Attribute column
        ? Optional.ofNullable(columns.get(column.exprId()))
        : Optional.empty();
  }

  /** The parts of the key that the leading columns are, up to the first that is none. */
  List<Integer> partsOf(scala.collection.Seq<String> names, List<Expression> key) {
    return Scala.<String>list(names).stream()
        .map(name ->
            IntStream.range(0, key.size())
                .filter(part -> nameOf(key.get(part)).equals(Optional.of(name)))
                .findFirst()
                .orElse(-1))
        .takeWhile(part -> part >= 0)
        .toList();
  }
}
