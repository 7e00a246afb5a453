package io.lockstep.spark.sort;

import io.lockstep.kernels.keys.Keys;
import io.lockstep.spark.columns.Batch;
import io.lockstep.spark.columns.BatchSource;
import io.lockstep.spark.columns.Limits;
import java.util.Iterator;
import java.util.List;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * Merges any number of sorted sources, with a bounded number open at once. Where there are more, or
 * memory is short, groups of them are first merged into stored runs.
 */
public final class MergedSource implements BatchSource {
  private static final int BATCHES_OPEN = 8;
  private static final int LEAST_READ = 256;

  private final Order order;
  private final List<Supplier<BatchSource>> inputs;
  private @Nullable BatchSource current;
  private @Nullable StoredRuns reading;
  private @Nullable StoredRuns writing;

  /** Opens nothing until it is first read. */
  public MergedSource(Order order, List<Supplier<BatchSource>> inputs) {
    this.order = order;
    this.inputs = inputs;
  }

  @Override
  public boolean read(Batch into) {
    if (current == null) {
      current = inputs.size() == 1 ? inputs.get(0).get() : mergeDownToOneGroup();
    }
    return current.read(into);
  }

  private BatchSource mergeDownToOneGroup() {
    Iterator<Supplier<BatchSource>> rest = inputs.iterator();
    while (true) {
      Merge group = new Merge(order);
      current = group;
      while (rest.hasNext() && !group.isFull()) {
        group.add(rest.next().get());
      }
      if (writing == null && !rest.hasNext()) {
        return group;
      }
      StoredRuns runs = writing == null ? new StoredRuns(order) : writing;
      writing = runs;
      runs.add(group);
      group.close();
      if (!rest.hasNext()) {
        closeRuns(reading);
        reading = runs;
        writing = null;
        rest = runs.runs().iterator();
      }
    }
  }

  /**
   * How many rows each of some inputs should give at a time: a few batches' among all that are
   * open, which then stay in the cache until they are merged.
   */
  public static int readRows(int inputs, Limits limits) {
    int open = Math.max(1, Math.min(inputs, Merge.MOST_INPUTS));
    return Math.max(LEAST_READ, limits.batchRows() / open * BATCHES_OPEN);
  }

  @Override
  public void skipBelow(Keys keys, int row) {
    if (current != null) {
      current.skipBelow(keys, row);
    }
  }

  @Override
  public boolean hasDistinctKeys() {
    return current != null && current.hasDistinctKeys();
  }

  @Override
  public void close() {
    closeRuns(reading);
    closeRuns(writing);
    if (current != null) {
      current.close();
    }
  }

  private static void closeRuns(@Nullable StoredRuns runs) {
    if (runs != null) {
      runs.close();
    }
  }
}
