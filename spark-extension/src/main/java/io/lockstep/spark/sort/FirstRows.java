package io.lockstep.spark.sort;

import io.lockstep.kernels.keys.Apart;
import io.lockstep.kernels.keys.Buffers;
import io.lockstep.kernels.keys.Keys;
import io.lockstep.spark.columns.Batch;
import io.lockstep.spark.columns.BatchSource;
import io.lockstep.spark.columns.KeyColumn;
import io.lockstep.spark.columns.KeyedBatch;
import io.lockstep.spark.columns.Workspace;
import java.io.Serializable;
import java.util.List;

/**
 * Of each run of a sorted source, the row that a stable sort by other columns would put first. It
 * holds a batch and one more row, however long a run is.
 */
public final class FirstRows implements BatchSource {
  /** One column of that sort. */
  public record Rank(int ordinal, boolean ascending, boolean nullsFirst) implements Serializable {}

  private final BatchSource input;
  private final Workspace workspace;
  private final Workspace.Holding holding;

  /** The best row so far of the run that is still open, and then the latest batch. */
  private final KeyedBatch window;

  private final Batch kept;
  private final Rank[] ranks;

  /** By rank: that column of the window. */
  private final KeyedBatch[] values;

  /** By run of the window. */
  private int[] bests = new int[0];

  public FirstRows(Order order, List<Rank> ranks, BatchSource input) {
    this.input = input;
    this.workspace = order.workspace();
    this.holding = workspace.newHolding();
    this.window = order.newBatch();
    this.kept = new Batch(order.types());
    this.ranks = ranks.toArray(Rank[]::new);
    this.values =
        ranks.stream()
            .map(rank ->
                new KeyedBatch(List.of(order.types().get(rank.ordinal)), List.of(new KeyColumn(0))))
            .toArray(KeyedBatch[]::new);
  }

  @Override
  public boolean read(Batch into) {
    while (window.read(input)) {
      workspace.checkpoint();
      int closed = Apart.get(this::pickBests);
      window.rows().copyTo(into, bests, 0, closed);
      keepOnly(bests[closed]);
      if (closed > 0) {
        return true;
      }
    }
    int open = window.size();
    window.rows().copyTo(into, 0, open);
    window.clear();
    return open > 0;
  }

  /** Returns the number of runs before the last. */
  private int pickBests() {
    int rows = window.size();
    long bytes = window.retainedBytes() + kept.retainedBytes();
    for (int i = 0; i < ranks.length; i++) {
      values[i].clear();
      values[i].rows().column(0).append(window.rows().column(ranks[i].ordinal), 0, rows);
      values[i].index();
      bytes += values[i].retainedBytes();
    }
    holding.update(bytes);
    bests = Buffers.atLeast(bests, rows);
    bests[0] = 0;
    Keys keys = window.keys();
    int run = 0;
    for (int row = 1, best = 0; row < rows; row++) {
      int starts = keys.differs(row - 1, row);
      run += starts;
      best += (row - best) & -(starts | (compare(row, best) >>> 31));
      bests[run] = best;
    }
    return run;
  }

  private int compare(int row, int other) {
    for (int i = 0; i < ranks.length; i++) {
      Keys keys = values[i].keys();
      int order = keys.compare(row, keys, other);
      if (order != 0) {
        boolean anyNull = keys.isNull(row) || keys.isNull(other);
        boolean lowestFirst = anyNull ? ranks[i].nullsFirst : ranks[i].ascending;
        return lowestFirst ? order : -order;
      }
    }
    return 0;
  }

  private void keepOnly(int row) {
    kept.clear();
    window.rows().copyTo(kept, row, 1);
    window.clear();
    kept.copyTo(window.rows(), 0, 1);
  }

  @Override
  public void close() {
    holding.update(0);
    input.close();
  }
}
