package io.lockstep.spark.sort;

import io.lockstep.kernels.keys.KeySort;
import io.lockstep.spark.columns.Batch;
import io.lockstep.spark.columns.BatchSource;
import io.lockstep.spark.columns.KeyedBatch;
import io.lockstep.spark.columns.Limits;
import io.lockstep.spark.columns.Workspace;
import org.jspecify.annotations.Nullable;

/** Rows in memory: fill it, sort it, read it to the end, and fill it again. */
final class SortBuffer implements BatchSource {
  private final KeyedBatch batch;
  private final Limits limits;
  private final Workspace.Holding holding;
  private final KeySort sort = new KeySort();
  private final Batch scratch;

  /** Null if the rows were in order already. */
  private int @Nullable [] order;

  /** Whether any of the rows make a batch that is small enough. */
  private boolean small;

  private int next;
  private int end;

  SortBuffer(Order rows) {
    batch = rows.newBatch();
    limits = rows.workspace().limits();
    holding = rows.workspace().newHolding();
    scratch = new Batch(rows.types());
  }

  /** Empties the buffer, and returns the batch to append to. */
  Batch refill() {
    batch.clear();
    next = 0;
    end = 0;
    return batch.rows();
  }

  void account() {
    holding.update(batch.retainedBytes() + (long) batch.size() * KeySort.BYTES_PER_ROW);
  }

  void sort() {
    start(batch.isInOrder() ? null : sort.sort(batch.keys(), batch.size()));
  }

  /** Given a row with the least key and one with the greatest. */
  void sort(int least, int greatest) {
    start(batch.isInOrder() ? null : sort.sort(batch.keys(), batch.size(), least, greatest));
  }

  private void start(int @Nullable [] sorted) {
    order = sorted;
    end = batch.size();
    small = batch.rows().bytes(0, end) <= limits.batchBytes();
    account();
  }

  @Override
  public boolean read(Batch into) {
    if (next == end) {
      return false;
    }
    int count;
    if (order == null) {
      count = batch.rows().rowsThatFit(next, end, limits);
      batch.rows().copyTo(into, next, count);
    } else if (small) {
      count = Math.min(end - next, limits.batchRows());
      batch.rows().copyTo(into, order, next, count);
    } else {
      count = scratch.gather(batch.rows(), order, next, end - next, limits);
      scratch.copyTo(into, 0, count);
    }
    next += count;
    return true;
  }

  @Override
  public void close() {
    holding.update(0);
  }
}
