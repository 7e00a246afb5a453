package io.lockstep.spark.shim;

import org.apache.spark.sql.catalyst.expressions.Expression;
import org.apache.spark.sql.execution.FileSourceScanExec;
import org.apache.spark.sql.execution.datasources.FilePartition;
import org.apache.spark.sql.execution.datasources.FileScanRDD;
import scala.collection.immutable.Seq;

/** Spark's file scan, whose constructor changes between versions. */
public final class FileScans {
  private FileScans() {}

  public static FileSourceScanExec withFilters(
      FileSourceScanExec scan, Seq<Expression> partitionFilters, Seq<Expression> dataFilters) {
    return new FileSourceScanExec(
        scan.relation(),
        scan.stream(),
        scan.output(),
        scan.requiredSchema(),
        partitionFilters,
        scan.optionalBucketSet(),
        scan.optionalNumCoalescedBuckets(),
        dataFilters,
        scan.tableIdentifier(),
        scan.disableBucketedScan());
  }

  /** Hides what {@code spark.sql.redaction.string.regex} says to hide. */
  public static String redact(FileSourceScanExec scan, String text) {
    return scan.redact(text);
  }

  /** The tasks into which Spark would split the scan's files. */
  public static FilePartition[] splits(FileSourceScanExec scan) {
    return Scala.<FilePartition>list(((FileScanRDD) scan.inputRDD()).filePartitions())
        .toArray(FilePartition[]::new);
  }
}
