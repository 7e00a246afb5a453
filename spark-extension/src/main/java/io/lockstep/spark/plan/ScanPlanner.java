package io.lockstep.spark.plan;

import io.lockstep.spark.columns.Columns;
import io.lockstep.spark.columns.Limits;
import io.lockstep.spark.columns.Storage;
import io.lockstep.spark.exec.LockstepScan;
import io.lockstep.spark.rows.Expressions;
import io.lockstep.spark.shim.FileScans;
import io.lockstep.spark.shim.Scala;
import io.lockstep.spark.shuffle.BlockExchange;
import java.util.List;
import java.util.Optional;
import org.apache.spark.sql.catalyst.FileSourceOptions;
import org.apache.spark.sql.catalyst.expressions.Alias;
import org.apache.spark.sql.catalyst.expressions.Attribute;
import org.apache.spark.sql.catalyst.expressions.Expression;
import org.apache.spark.sql.catalyst.expressions.NamedExpression;
import org.apache.spark.sql.catalyst.expressions.SubqueryExpression;
import org.apache.spark.sql.execution.FileSourceScanExec;
import org.apache.spark.sql.execution.FilterExec;
import org.apache.spark.sql.execution.ProjectExec;
import org.apache.spark.sql.execution.SparkPlan;
import org.apache.spark.sql.execution.datasources.HadoopFsRelation;
import org.apache.spark.sql.execution.datasources.parquet.ParquetFileFormat;

/**
 * Replaces Spark's plan for a lane of Parquet files, pruning and pushdown included, by one scan
 * node.
 */
final class ScanPlanner {
  private static final String METADATA_COLUMN = "__metadata_col";

  private ScanPlanner() {}

  /** Returns Spark's plan itself unless it is a file scan under one filter and one projection. */
  static SparkPlan replace(
      SparkPlan spark, DraftLane lane, Alignment alignment, boolean sorted, Limits limits) {
    if (!(leaf(spark) instanceof FileSourceScanExec scan)) {
      return spark;
    }
    List<Expression> key = Expressions.bind(lane.key(), Scala.list(spark.output()));
    SparkPlan node =
        node(
            spark,
            scan,
            new LockstepScan.Layout(
                alignment.hashedParts().stream().map(key::get).toList(),
                alignment.tasks(),
                // Spark would not find a subquery here. The join sorts by any parts that are left
                // out.
                alignment.sortedParts().stream()
                    .map(key::get)
                    .takeWhile(part -> !SubqueryExpression.hasSubquery(part))
                    .toList(),
                sorted,
                limits));
    node.setLogicalLink(lane.plan);
    return node;
  }

  /**
   * Has a block exchange read its files straight into columns. A table that is no larger than
   * Spark's cost of opening one file has nothing to gain.
   */
  static SparkPlan underShuffle(SparkPlan plan) {
    if (plan instanceof BlockExchange exchange
        && leaf(exchange.child()) instanceof FileSourceScanExec scan
        && scan.requiredSchema().nonEmpty()
        && scan.relation().sizeInBytes() > plan.conf().filesOpenCostInBytes()
        && whySparkScans(scan.relation(), Scala.list(scan.output())).isEmpty()
        && !exchange
            .child()
            .exists(node -> node.expressions().exists(expression -> !expression.deterministic()))
        && Scala.<Attribute>list(scan.output()).stream().allMatch(ScanPlanner::isFlat)) {
      SparkPlan node =
          node(exchange.child(), scan, LockstepScan.Layout.unordered(exchange.limits()));
      node.copyTagsFrom(exchange.child());
      return plan.mapChildren(child -> node);
    }
    return plan;
  }

  /** Empty if {@code LockstepScan} can read these columns of the files. */
  static Optional<String> whySparkScans(HadoopFsRelation files, List<Attribute> columns) {
    FileSourceOptions options = new FileSourceOptions(files.options());
    if (files.fileFormat().getClass() != ParquetFileFormat.class) {
      return Optional.of("only Parquet is read in key order; store it as Parquet");
    }
    if (options.ignoreCorruptFiles() || options.ignoreMissingFiles()) {
      return Optional.of(
          "only Spark's scan skips bad files; unset ignoreCorruptFiles and ignoreMissingFiles");
    }
    if (!columns.stream().map(Attribute::dataType).allMatch(Columns::canHold)) {
      return Optional.of(
          "only Spark's scan reads the type of one of its columns; cast that column");
    }
    return columns.stream().anyMatch(column -> column.metadata().contains(METADATA_COLUMN))
        ? Optional.of("only Spark's scan gives _metadata; leave that column out")
        : Optional.empty();
  }

  private static boolean isFlat(Attribute column) {
    return Storage.find(column.dataType()).filter(Storage::canBeKey).isPresent();
  }

  private static SparkPlan filtered(SparkPlan spark) {
    return spark instanceof ProjectExec project ? project.child() : spark;
  }

  private static SparkPlan leaf(SparkPlan spark) {
    return filtered(spark) instanceof FilterExec filter ? filter.child() : filtered(spark);
  }

  private static SparkPlan node(
      SparkPlan spark, FileSourceScanExec scan, LockstepScan.Layout layout) {
    List<Attribute> stored = Scala.list(scan.output());

    List<Expression> projections =
        Scala.<NamedExpression>list(
                spark instanceof ProjectExec project ? project.projectList() : spark.output())
            .stream()
            .map(column -> column instanceof Alias alias ? alias.child() : (Expression) column)
            .toList();
    List<Expression> filters =
        filtered(spark) instanceof FilterExec filter
            ? Expressions.conjuncts(filter.condition())
            : List.of();
    return new LockstepScan(
        layout,
        Scala.seq(spark.output()),
        Scala.seq(Expressions.bind(projections, stored)),
        Scala.seq(Expressions.bind(filters, stored)),
        Scala.seq(scan.partitionFilters()),
        Scala.seq(scan.dataFilters()),
        new LockstepScan.Listing(
            FileScans.withFilters(scan, Scala.seq(List.of()), Scala.seq(List.of()))));
  }
}
