package io.lockstep.spark.shim;

import java.io.IOException;
import java.util.List;
import java.util.function.Function;
import org.apache.hadoop.fs.FSDataInputStream;
import org.apache.hadoop.fs.FileSystem;
import org.apache.hadoop.fs.Path;
import org.apache.spark.shuffle.ShuffleWriteProcessor;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.SparkSession;
import org.apache.spark.sql.SparkSessionExtensions;
import org.apache.spark.sql.catalyst.expressions.Literal;
import org.apache.spark.sql.catalyst.expressions.SpecializedGetters;
import org.apache.spark.sql.catalyst.plans.logical.LogicalPlan;
import org.apache.spark.sql.catalyst.rules.Rule;
import org.apache.spark.sql.catalyst.util.CharVarcharUtils;
import org.apache.spark.sql.errors.QueryExecutionErrors;
import org.apache.spark.sql.execution.FileSourceScanExec;
import org.apache.spark.sql.execution.PartitionedFileUtil;
import org.apache.spark.sql.execution.datasources.DataSource;
import org.apache.spark.sql.execution.datasources.FileStatusWithMetadata;
import org.apache.spark.sql.execution.datasources.PartitionDirectory;
import org.apache.spark.sql.execution.datasources.PartitionedFile;
import org.apache.spark.sql.internal.SQLConf;
import org.apache.spark.sql.types.DataType;
import org.apache.spark.sql.types.StructType;

/** The calls that Spark 4.0 changed, as they were before it. */
public final class Changes40 {
  private Changes40() {}

  /** Whether Spark reads the options of a relation that it has kept, each time that it uses it. */
  public static boolean consultsKeptRelations() {
    return false;
  }

  /** This Spark has one buffer size for writing and for each spill that it merges, so it stays. */
  public static ShuffleWriteProcessor blockWriter(ShuffleWriteProcessor usual) {
    return usual;
  }

  public static boolean isCollated(DataType type) {
    return false;
  }

  /** The Hadoop of this Spark keeps no statistics by thread. */
  public static FSDataInputStream openUncounted(FileSystem files, Path path, int bufferBytes)
      throws IOException {
    return files.open(path, bufferBytes);
  }

  /** A variant's value and metadata. */
  @SuppressWarnings("DoNotCallSuggester") // No value of this Spark leads here.
  public static byte[][] variant(SpecializedGetters row, int ordinal) {
    throw new UnsupportedOperationException("This Spark has no variants");
  }

  /** Adds a rule that sees table names before Spark resolves them. */
  public static void injectBeforeResolution(
      SparkSessionExtensions extensions, Function<SparkSession, Rule<LogicalPlan>> rule) {
    extensions.injectParser((spark, parser) -> RewritingParser.around(parser, rule.apply(spark)));
  }

  public static void requireColumns(String format, StructType columns, SQLConf conf) {
    DataSource.validateSchema(columns, conf);
  }

  static Dataset<Row> dataFrame(SparkSession spark, LogicalPlan plan) {
    // An INSERT pads its query with NULLs of the raw CHAR type, which no DataFrame can hold.
    return Dataset.ofRows(
        spark,
        plan.resolveExpressions(
            Scala.everywhere(part ->
                part instanceof Literal literal
                        && CharVarcharUtils.hasCharVarchar(literal.dataType())
                    ? new Literal(
                        literal.value(),
                        CharVarcharUtils.replaceCharVarcharWithString(literal.dataType()))
                    : part)));
  }

  static SparkSession cloneSession(SparkSession spark) {
    return spark.cloneSession();
  }

  static Throwable readError(PartitionedFile file, Throwable cause) {
    return QueryExecutionErrors.cannotReadFilesError(cause, file.urlEncodedPath());
  }

  static List<PartitionDirectory> partitions(FileSourceScanExec scan) {
    return List.of(scan.dynamicallySelectedPartitions());
  }

  /** Leaves the file whole if the size is 0. */
  static List<PartitionedFile> split(
      FileSourceScanExec scan,
      FileStatusWithMetadata file,
      PartitionDirectory partition,
      long bytes) {
    return Scala.list(
        PartitionedFileUtil.splitFiles(
            scan.relation().sparkSession(),
            file,
            file.getPath(),
            bytes > 0,
            bytes,
            partition.values()));
  }
}
