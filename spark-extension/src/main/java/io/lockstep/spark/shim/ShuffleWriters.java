package io.lockstep.spark.shim;

import org.apache.spark.ShuffleDependency;
import org.apache.spark.SparkEnv;
import org.apache.spark.shuffle.ShuffleHandle;
import org.apache.spark.shuffle.sort.BypassMergeSortShuffleHandle;
import org.apache.spark.shuffle.sort.SerializedShuffleHandle;
import org.apache.spark.shuffle.sort.SortShuffleManager;

/** How Spark's shuffle takes a map task's records. */
public final class ShuffleWriters {
  private ShuffleWriters() {}

  /** Whether a writer may hold on to a record, and not serialise it at once. */
  public static boolean mayKeepRecords(int partitions) {
    return !(SparkEnv.get().shuffleManager() instanceof SortShuffleManager)
        || partitions > SortShuffleManager.MAX_SHUFFLE_OUTPUT_PARTITIONS_FOR_SERIALIZED_MODE();
  }

  /**
   * Up to 200 partitions, Spark spares itself a sort of the records: it writes a file for each
   * partition, and copies those into one. Blocks are few, so sorting them costs far less.
   */
  static <K, V> ShuffleHandle writingOnce(
      ShuffleHandle chosen, ShuffleDependency<K, V, V> shuffle) {
    return chosen instanceof BypassMergeSortShuffleHandle<?, ?>
            && !mayKeepRecords(shuffle.partitioner().numPartitions())
        ? new SerializedShuffleHandle<>(chosen.shuffleId(), shuffle)
        : chosen;
  }
}
