package io.lockstep.spark.shim;

import io.lockstep.kernels.keys.Unchecked;
import java.io.IOException;
import org.apache.spark.ShuffleDependency;
import org.apache.spark.SparkConf;
import org.apache.spark.SparkEnv;
import org.apache.spark.SparkException;
import org.apache.spark.TaskContext;
import org.apache.spark.scheduler.MapStatus;
import org.apache.spark.shuffle.BaseShuffleHandle;
import org.apache.spark.shuffle.ShuffleWriteMetricsReporter;
import org.apache.spark.shuffle.ShuffleWriteProcessor;
import org.apache.spark.shuffle.sort.SerializedShuffleHandle;
import org.apache.spark.shuffle.sort.SortShuffleManager;
import org.apache.spark.shuffle.sort.UnsafeShuffleWriter;
import org.apache.spark.shuffle.sort.io.LocalDiskShuffleExecutorComponents;
import scala.Product2;
import scala.collection.Iterator;

/**
 * Runs Spark's serialising writer with a larger file buffer, through which a write takes under half
 * of the time. Spark's default is small because another of its writers keeps a buffer for each
 * partition. A shuffle that the user has set up in any way that bears on this is left as it is.
 */
final class LargeWrites extends ShuffleWriteProcessor {
  private static final long serialVersionUID = 1;
  private static final String FILE_BUFFER = "spark.shuffle.file.buffer";
  private static final String STORAGE_PLUGIN = "spark.shuffle.sort.io.plugin.class";

  private final ShuffleWriteProcessor usual;

  LargeWrites(ShuffleWriteProcessor usual) {
    this.usual = usual;
  }

  @Override
  public ShuffleWriteMetricsReporter createMetricsReporter(TaskContext task) {
    return usual.createMetricsReporter(task);
  }

  @Override
  public MapStatus write(
      Iterator<Object> records,
      ShuffleDependency<?, ?, ?> shuffle,
      long mapId,
      int mapIndex,
      TaskContext task) {
    SparkEnv env = SparkEnv.get();
    if (shuffle.shuffleHandle() instanceof SerializedShuffleHandle<?, ?> handle
        && env.shuffleManager().getClass() == SortShuffleManager.class
        && !shuffle.shuffleMergeAllowed()
        && !env.conf().contains(FILE_BUFFER)
        && !env.conf().contains(STORAGE_PLUGIN)) {
      try {
        return write(records, handle, mapId, task);
      } catch (IOException | SparkException e) {
        throw Unchecked.raise(e);
      }
    }
    return super.write(records, shuffle, mapId, mapIndex, task);
  }

  /** The writer frees its memory and deletes its spills when it fails. */
  @SuppressWarnings("unchecked")
  private <K, V> MapStatus write(
      Iterator<?> records, SerializedShuffleHandle<K, V> handle, long mapId, TaskContext task)
      throws IOException, SparkException {
    SparkEnv env = SparkEnv.get();
    SortShuffleManager manager = (SortShuffleManager) env.shuffleManager();
    ShuffleWriteMetricsReporter metrics = createMetricsReporter(task);
    // The manager deletes the files of the tasks that asked it for a writer. This kind holds
    // nothing.
    manager.getWriter(
        new BaseShuffleHandle<>(handle.shuffleId(), handle.dependency()), mapId, task, metrics);
    UnsafeShuffleWriter<K, V> writer =
        new UnsafeShuffleWriter<>(
            env.blockManager(),
            task.taskMemoryManager(),
            handle,
            mapId,
            task,
            withLargeBuffer(env.conf()),
            metrics,
            new LocalDiskShuffleExecutorComponents(
                env.conf(), env.blockManager(), manager.shuffleBlockResolver()));
    writer.write((Iterator<Product2<K, V>>) records);
    return writer.stop(true).get();
  }

  /** A merge has a buffer for each spill, whose size would otherwise follow. */
  private static SparkConf withLargeBuffer(SparkConf usual) {
    return usual
        .clone()
        .set(FILE_BUFFER, "384k")
        .setIfMissing("spark.shuffle.file.merge.buffer", "32k");
  }
}
