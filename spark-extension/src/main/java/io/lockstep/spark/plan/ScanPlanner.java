package io.lockstep.spark.plan;

import io.lockstep.spark.columns.Columns;
import io.lockstep.spark.columns.Limits;
import io.lockstep.spark.columns.Storage;
import io.lockstep.spark.exec.LaneLayout;
import io.lockstep.spark.exec.LockstepScan;
import io.lockstep.spark.rows.Expressions;
import io.lockstep.spark.shim.FileScans;
import io.lockstep.spark.shim.Scala;
import io.lockstep.spark.shuffle.BlockExchange;
import java.util.List;
import java.util.Optional;
import org.apache.spark.sql.catalyst.FileSourceOptions;
import org.apache.spark.sql.catalyst.expressions.Attribute;
import org.apache.spark.sql.execution.FileSourceScanExec;
import org.apache.spark.sql.execution.SparkPlan;
import org.apache.spark.sql.execution.UnionExec;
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
  static SparkPlan replace(SparkPlan spark, LaneLayout layout) {
    Selection selection = Selection.of(spark);
    if (!(selection.input() instanceof FileSourceScanExec scan)) {
      return spark;
    }
    List<Attribute> stored = Scala.list(scan.output());
    return new LockstepScan(
        layout,
        Scala.seq(spark.output()),
        Scala.seq(Expressions.bind(selection.columns(), stored)),
        Scala.seq(Expressions.bind(selection.filters(), stored)),
        Scala.seq(scan.partitionFilters()),
        Scala.seq(scan.dataFilters()),
        new LockstepScan.Listing(
            FileScans.withFilters(scan, Scala.seq(List.of()), Scala.seq(List.of()))));
  }

  /**
   * Has a block exchange read its files straight into columns. A table that is no larger than
   * Spark's cost of opening one file has nothing to gain.
   */
  static SparkPlan underShuffle(SparkPlan plan) {
    return plan instanceof BlockExchange exchange
        ? plan.mapChildren(child ->
            Aggregates.beforeBlocks(child, exchange.limits())
                .orElseGet(() -> asSplits(child, exchange.limits())))
        : plan;
  }

  static SparkPlan asSplits(SparkPlan spark, Limits limits) {
    if (spark instanceof UnionExec) {
      return spark.mapChildren(child -> asSplits(child, limits));
    }
    if (Selection.of(spark).input() instanceof FileSourceScanExec scan
        && scan.requiredSchema().nonEmpty()
        && scan.relation().sizeInBytes() > spark.conf().filesOpenCostInBytes()
        && whySparkScans(scan.relation(), Scala.list(scan.output())).isEmpty()
        && !spark.exists(
            node -> node.expressions().exists(expression -> !expression.deterministic()))
        && Scala.<Attribute>list(scan.output()).stream().allMatch(ScanPlanner::isFlat)) {
      SparkPlan node = replace(spark, LaneLayout.unordered(limits));
      node.copyTagsFrom(spark);
      return node;
    }
    return spark;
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
}
