package io.lockstep.spark.sort;

import io.lockstep.kernels.keys.KeySort;
import io.lockstep.spark.columns.Batch;
import io.lockstep.spark.columns.BatchSource;
import io.lockstep.spark.columns.Limits;
import org.jspecify.annotations.Nullable;

/** Sorts a source: in memory if it fits one buffer, and otherwise through stored runs. */
public final class SortedSource implements BatchSource {
  /** A small buffer is sorted in the cache. Later ones grow, so that the runs stay few. */
  private static final int FEWEST_BATCHES = 2;

  private static final int MOST_BATCHES = 8;
  private static final int RUNS_PER_GROWTH = 3;

  private final Order order;
  private final BatchSource input;
  private @Nullable BatchSource sorted;
  private @Nullable StoredRuns runs;

  public SortedSource(Order order, BatchSource input) {
    this.order = order;
    this.input = input;
  }

  @Override
  public boolean read(Batch into) {
    if (sorted == null) {
      sorted = sort();
    }
    return sorted.read(into);
  }

  private BatchSource sort() {
    SortBuffer buffer = new SortBuffer(order);
    if (!fill(buffer)) {
      return buffer;
    }
    StoredRuns stored = new StoredRuns(order);
    runs = stored;
    do {
      stored.add(buffer);
    } while (fill(buffer));
    stored.add(buffer);
    buffer.close();
    return new MergedSource(order, stored.runs());
  }

  /** Leaves the buffer sorted, and says whether the input may have more. */
  private boolean fill(SortBuffer buffer) {
    Limits limits = order.workspace().limits();
    int stored = runs == null ? 0 : runs.runs().size();
    int batches = Math.min(MOST_BATCHES, FEWEST_BATCHES + stored / RUNS_PER_GROWTH);
    long most = Math.min(limits.spillBytes(), batches * limits.batchBytes());
    Batch rows = buffer.refill();
    long bytes = 0;
    boolean more;
    do {
      order.workspace().checkpoint();
      int from = rows.size();
      more = input.read(rows);
      bytes += rows.bytes(from, rows.size()) + (long) (rows.size() - from) * KeySort.BYTES_PER_ROW;
      buffer.account();
    } while (more
        && bytes
            < (order.workspace().isShortOfMemory() ? Math.min(most, limits.batchBytes()) : most));
    buffer.sort();
    return more;
  }

  @Override
  public void close() {
    if (sorted != null) {
      sorted.close();
    }
    if (runs != null) {
      runs.close();
    }
    input.close();
  }
}
