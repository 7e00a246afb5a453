package io.lockstep.spark.sort;

import io.lockstep.kernels.keys.KeySort;
import io.lockstep.spark.columns.Batch;
import io.lockstep.spark.columns.BatchSource;
import io.lockstep.spark.columns.Limits;
import org.jspecify.annotations.Nullable;

/** Sorts a source: in memory if it fits one buffer, and otherwise through stored runs. */
public final class SortedSource implements BatchSource {
  /** The first runs are small enough to be sorted in the cache. */
  private static final int SMALL_RUNS = 20;

  /** Later ones are large, so that one merge still takes them all. */
  private static final int BATCHES_IN_LARGE_RUN = 8;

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
    boolean small = runs == null || runs.runs().size() < SMALL_RUNS;
    long wanted = small ? limits.batchBytes() * 3 / 4 : limits.batchBytes() * BATCHES_IN_LARGE_RUN;
    long most = Math.min(limits.spillBytes(), wanted);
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
