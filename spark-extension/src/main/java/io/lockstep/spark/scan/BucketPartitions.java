package io.lockstep.spark.scan;

import io.lockstep.spark.shim.Errors;
import io.lockstep.spark.shim.FileScans;
import io.lockstep.spark.shim.Scala;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.apache.spark.sql.execution.FileSourceScanExec;
import org.apache.spark.sql.execution.datasources.BucketingUtils;
import org.apache.spark.sql.execution.datasources.FilePartition;
import org.apache.spark.sql.execution.datasources.PartitionedFile;

/**
 * Deals a scan's files out to a number of tasks that divides its bucket count, or is a multiple.
 */
public final class BucketPartitions {
  private BucketPartitions() {}

  /** With more tasks than buckets, each bucket goes to every task that has some of its keys. */
  public static FilePartition[] of(FileSourceScanExec scan, int tasks) {
    int buckets = scan.relation().bucketSpec().get().numBuckets();
    int groups = Math.min(tasks, buckets);
    List<List<PartitionedFile>> files =
        Stream.<List<PartitionedFile>>generate(ArrayList::new).limit(groups).toList();
    for (PartitionedFile file : FileScans.files(scan)) {
      int bucket = bucketOf(file);
      if (bucket < buckets && isSelected(scan, bucket)) {
        files.get(bucket % groups).add(file);
      }
    }
    return IntStream.range(0, tasks)
        .mapToObj(task ->
            new FilePartition(task, files.get(task % groups).toArray(PartitionedFile[]::new)))
        .toArray(FilePartition[]::new);
  }

  /** For a scan that ignores buckets, except to prune them. */
  public static FilePartition[] splits(FileSourceScanExec scan) {
    boolean prunes = scan.optionalBucketSet().isDefined() && scan.conf().bucketingEnabled();
    return FileScans.splits(
        scan,
        path ->
            !prunes
                || BucketingUtils.getBucketId(path.getName())
                    .forall(bucket -> isSelected(scan, (Integer) bucket)));
  }

  private static boolean isSelected(FileSourceScanExec scan, int bucket) {
    return scan.optionalBucketSet().isEmpty() || scan.optionalBucketSet().get().get(bucket);
  }

  private static int bucketOf(PartitionedFile file) {
    return (Integer)
        Scala.optional(BucketingUtils.getBucketId(file.toPath().getName()))
            .orElseThrow(() -> Errors.notABucketFile(file));
  }
}
