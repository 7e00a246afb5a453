package io.lockstep.spark.shim;

import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.function.Predicate;
import org.apache.hadoop.fs.Path;
import org.apache.spark.sql.catalyst.expressions.Expression;
import org.apache.spark.sql.execution.FileSourceScanExec;
import org.apache.spark.sql.execution.datasources.FilePartition;
import org.apache.spark.sql.execution.datasources.FileStatusWithMetadata;
import org.apache.spark.sql.execution.datasources.PartitionDirectory;
import org.apache.spark.sql.execution.datasources.PartitionedFile;
import scala.collection.immutable.Seq;

/** Spark's file scan, whose constructor changes between versions. */
public final class FileScans {
  private FileScans() {}

  public static FileSourceScanExec withFilters(
      FileSourceScanExec scan, Seq<Expression> partitionFilters, Seq<Expression> dataFilters) {
    return CaseClasses.copy(
        FileSourceScanExec.class,
        scan,
        Map.of("partitionFilters", partitionFilters, "dataFilters", dataFilters));
  }

  /** Hides what {@code spark.sql.redaction.string.regex} says to hide. */
  public static String redact(FileSourceScanExec scan, String text) {
    return scan.redact(text);
  }

  /** The files that partition pruning leaves, each whole. */
  public static List<PartitionedFile> files(FileSourceScanExec scan) {
    return split(scan, Changes40.partitions(scan), path -> true, 0);
  }

  /** Splits the wanted files and packs them into tasks, as Spark's scan would. */
  public static FilePartition[] splits(FileSourceScanExec scan, Predicate<Path> wanted) {
    List<PartitionDirectory> partitions = Changes40.partitions(scan);
    long splitBytes =
        FilePartition.maxSplitBytes(
            scan.relation().sparkSession(), Scala.<PartitionDirectory>seq(partitions));
    List<PartitionedFile> splits = split(scan, partitions, wanted, splitBytes);
    splits.sort(Comparator.comparingLong(PartitionedFile::length).reversed());
    return Scala.<FilePartition>list(
            FilePartition.getFilePartitions(
                scan.relation().sparkSession(), Scala.seq(splits), splitBytes))
        .toArray(FilePartition[]::new);
  }

  private static List<PartitionedFile> split(
      FileSourceScanExec scan,
      List<PartitionDirectory> partitions,
      Predicate<Path> wanted,
      long splitBytes) {
    List<PartitionedFile> splits = new ArrayList<>();
    for (PartitionDirectory partition : partitions) {
      for (FileStatusWithMetadata file : Scala.<FileStatusWithMetadata>list(partition.files())) {
        if (wanted.test(file.getPath())) {
          splits.addAll(Changes40.split(scan, file, partition, splitBytes));
        }
      }
    }
    return splits;
  }
}
