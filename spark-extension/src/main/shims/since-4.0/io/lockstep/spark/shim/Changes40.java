package io.lockstep.spark.shim;

import java.io.IOException;
import java.util.List;
import java.util.function.Function;
import org.apache.hadoop.fs.FSDataInputStream;
import org.apache.hadoop.fs.FileSystem;
import org.apache.hadoop.fs.Path;
import org.apache.hadoop.fs.statistics.IOStatisticsContext;
import org.apache.spark.shuffle.ShuffleWriteProcessor;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.SparkSession;
import org.apache.spark.sql.SparkSessionExtensions;
import org.apache.spark.sql.catalyst.expressions.SpecializedGetters;
import org.apache.spark.sql.catalyst.plans.logical.LogicalPlan;
import org.apache.spark.sql.catalyst.rules.Rule;
import org.apache.spark.sql.execution.FileSourceScanExec;
import org.apache.spark.sql.execution.ListingPartition;
import org.apache.spark.sql.execution.PartitionedFileUtil;
import org.apache.spark.sql.execution.datasources.DataSource;
import org.apache.spark.sql.execution.datasources.FileStatusWithMetadata;
import org.apache.spark.sql.execution.datasources.PartitionDirectory;
import org.apache.spark.sql.execution.datasources.PartitionedFile;
import org.apache.spark.sql.execution.datasources.v2.FileDataSourceV2;
import org.apache.spark.sql.internal.SQLConf;
import org.apache.spark.sql.types.DataType;
import org.apache.spark.sql.types.StringType;
import org.apache.spark.sql.types.StructType;
import org.apache.spark.unsafe.types.VariantVal;

/** The calls that Spark 4.0 changed, as they are from it on. */
public final class Changes40 {
  private Changes40() {}

  /** Whether Spark reads the options of a relation that it has kept, each time that it uses it. */
  public static boolean consultsKeptRelations() {
    return true;
  }

  /** What writes a shuffle of blocks. */
  public static ShuffleWriteProcessor blockWriter(ShuffleWriteProcessor usual) {
    return new LargeWrites(usual);
  }

  public static boolean isCollated(DataType type) {
    return type instanceof StringType string && !string.isUTF8BinaryCollation();
  }

  /** Opens a stream that is left out of Hadoop's statistics by thread. */
  public static FSDataInputStream openUncounted(FileSystem files, Path path, int bufferBytes)
      throws IOException {
    IOStatisticsContext usual = IOStatisticsContext.getCurrentIOStatisticsContext();
    IOStatisticsContext.setThreadIOStatisticsContext(NoStatistics.INSTANCE);
    try {
      return files.open(path, bufferBytes);
    } finally {
      IOStatisticsContext.setThreadIOStatisticsContext(usual);
    }
  }

  /** A variant's value and metadata. */
  public static byte[][] variant(SpecializedGetters row, int ordinal) {
    VariantVal variant = row.getVariant(ordinal);
    return new byte[][] {variant.getValue(), variant.getMetadata()};
  }

  /** Adds a rule that sees table names before Spark resolves them. */
  public static void injectBeforeResolution(
      SparkSessionExtensions extensions, Function<SparkSession, Rule<LogicalPlan>> rule) {
    extensions.injectHintResolutionRule(rule::apply);
  }

  public static void requireColumns(String format, StructType columns, SQLConf conf) {
    DataSource.validateSchema(format, columns, conf);
  }

  static Dataset<Row> dataFrame(SparkSession spark, LogicalPlan plan) {
    return org.apache.spark.sql.classic.Dataset.ofRows(
        (org.apache.spark.sql.classic.SparkSession) spark, plan);
  }

  static SparkSession cloneSession(SparkSession spark) {
    return ((org.apache.spark.sql.classic.SparkSession) spark).cloneSession();
  }

  static Throwable readError(PartitionedFile file, Throwable cause) {
    return FileDataSourceV2.attachFilePath(file::urlEncodedPath, cause);
  }

  static List<PartitionDirectory> partitions(FileSourceScanExec scan) {
    return Scala.<ListingPartition>list(
            scan.dynamicallySelectedPartitions().filePartitionIterator().toList())
        .stream()
        .map(partition -> new PartitionDirectory(partition.values(), partition.files().toList()))
        .toList();
  }

  /** Leaves the file whole if the size is 0. */
  static List<PartitionedFile> split(
      FileSourceScanExec scan,
      FileStatusWithMetadata file,
      PartitionDirectory partition,
      long bytes) {
    return Scala.list(
        PartitionedFileUtil.splitFiles(file, file.getPath(), bytes > 0, bytes, partition.values()));
  }
}
