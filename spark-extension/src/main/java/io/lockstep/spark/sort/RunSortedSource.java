package io.lockstep.spark.sort;

import io.lockstep.kernels.keys.Keys;
import io.lockstep.spark.columns.Batch;
import io.lockstep.spark.columns.BatchSource;
import io.lockstep.spark.columns.KeyColumn;
import io.lockstep.spark.columns.KeyedBatch;
import io.lockstep.spark.columns.Limits;
import java.util.List;

/**
 * Sorts a source that is already in order by the first column of the key. Short runs of that column
 * are sorted a batch at a time, and a long one on its own.
 */
public final class RunSortedSource implements BatchSource {
  private final Order order;
  private final Limits limits;
  private final BatchSource input;
  private final KeyedBatch pending;
  private final SortBuffer buffer;
  private BatchSource current;

  public RunSortedSource(Order order, BatchSource input) {
    this.order = order;
    this.limits = order.workspace().limits();
    this.input = input;
    this.pending =
        new KeyedBatch(order.types(), List.of(new KeyColumn(order.key().get(0).ordinal())));
    this.buffer = new SortBuffer(order);
    this.current = buffer;
  }

  @Override
  public boolean read(Batch into) {
    while (!current.read(into)) {
      if (!nextRuns()) {
        return false;
      }
    }
    return true;
  }

  private boolean nextRuns() {
    if (current != buffer) {
      current.close();
      current = buffer;
    }
    while (pending.read(input)) {
      Keys keys = pending.keys();
      int lastRun = keys.lowerBound(0, pending.size(), keys, pending.size() - 1);
      if (lastRun > 0) {
        return sortFirst(lastRun);
      }
      if (pending.rows().bytes(0, pending.size())
          > Math.min(limits.batchBytes(), limits.spillBytes())) {
        current = new SortedSource(order, new LongRun());
        return true;
      }
    }
    return sortFirst(pending.size());
  }

  private boolean sortFirst(int count) {
    pending.rows().copyTo(buffer.refill(), 0, count);
    pending.dropFirst(count);
    buffer.sort();
    return count > 0;
  }

  @Override
  public void close() {
    current.close();
    buffer.close();
    input.close();
  }

  /** The rows that share the first pending row's key. One is held back, to know the key by. */
  private final class LongRun implements BatchSource {
    private boolean ended;

    @Override
    public boolean read(Batch into) {
      if (ended) {
        return false;
      }
      boolean more = pending.read(input);
      int end = pending.keys().upperBound(0, pending.size(), pending.keys(), 0);
      ended = !more || end < pending.size();
      int count = ended ? end : end - 1;
      pending.rows().copyTo(into, 0, count);
      pending.dropFirst(count);
      return true;
    }
  }
}
