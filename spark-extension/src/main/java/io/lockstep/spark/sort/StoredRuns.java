package io.lockstep.spark.sort;

import io.lockstep.spark.columns.Batch;
import io.lockstep.spark.columns.BatchSource;
import io.lockstep.spark.columns.BlockStore;
import io.lockstep.spark.columns.Limits;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Supplier;
import java.util.stream.IntStream;

/** Sorted sequences of rows, set aside in memory or on disk to be merged later. */
final class StoredRuns implements AutoCloseable {
  /** Small, since a merge holds one block of each of its inputs. */
  private static final long BLOCK_BYTES = 256 << 10;

  private final Order order;
  private final Limits blockLimits;
  private final BlockStore store;
  private final Batch batch;
  private final List<Supplier<BatchSource>> runs = new ArrayList<>();

  StoredRuns(Order order) {
    Limits limits = order.workspace().limits();
    this.order = order;
    this.blockLimits =
        new Limits(
            limits.batchRows(), Math.min(BLOCK_BYTES, limits.batchBytes()), limits.spillBytes());
    this.store = new BlockStore(order.workspace());
    this.batch = new Batch(order.types());
  }

  /** Reads the source to its end. */
  void add(BatchSource sorted) {
    int first = store.size();
    for (batch.clear(); sorted.read(batch); batch.clear()) {
      order.workspace().checkpoint();
      for (int from = 0, count; from < batch.size(); from += count) {
        count = batch.rowsThatFit(from, batch.size(), blockLimits);
        store.add(batch, from, from + count);
      }
    }
    int end = store.size();
    runs.add(() -> store.source(IntStream.range(first, end).toArray(), blockLimits));
  }

  List<Supplier<BatchSource>> runs() {
    return runs;
  }

  @Override
  public void close() {
    store.close();
  }
}
