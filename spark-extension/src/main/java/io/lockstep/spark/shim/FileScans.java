package io.lockstep.spark.shim;

import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.function.Predicate;
import org.apache.hadoop.fs.Path;
import org.apache.spark.sql.catalyst.expressions.Expression;
import org.apache.spark.sql.execution.FileSourceScanExec;
import org.apache.spark.sql.execution.ListingPartition;
import org.apache.spark.sql.execution.PartitionedFileUtil;
import org.apache.spark.sql.execution.ScanFileListing;
import org.apache.spark.sql.execution.datasources.FilePartition;
import org.apache.spark.sql.execution.datasources.FileStatusWithMetadata;
import org.apache.spark.sql.execution.datasources.PartitionedFile;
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

  /** Splits the wanted files and packs them into tasks, as Spark's scan would. */
  public static FilePartition[] splits(FileSourceScanExec scan, Predicate<Path> wanted) {
    ScanFileListing listing = scan.dynamicallySelectedPartitions();
    long splitBytes = FilePartition.maxSplitBytes(scan.relation().sparkSession(), listing);
    List<PartitionedFile> splits = new ArrayList<>();
    for (ListingPartition partition :
        Scala.<ListingPartition>list(listing.filePartitionIterator().toList())) {
      for (FileStatusWithMetadata file :
          Scala.<FileStatusWithMetadata>list(partition.files().toList())) {
        if (wanted.test(file.getPath())) {
          splits.addAll(
              Scala.list(
                  PartitionedFileUtil.splitFiles(
                      file, file.getPath(), true, splitBytes, partition.values())));
        }
      }
    }
    splits.sort(Comparator.comparingLong(PartitionedFile::length).reversed());
    return Scala.<FilePartition>list(
            FilePartition.getFilePartitions(
                scan.relation().sparkSession(), Scala.seq(splits), splitBytes))
        .toArray(FilePartition[]::new);
  }
}
