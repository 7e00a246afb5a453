package io.lockstep.spark.columns;

import io.lockstep.kernels.keys.Buffers;
import io.lockstep.kernels.keys.CountingSort;
import java.util.Arrays;

/**
 * Deals a source's rows out to partitions, as blocks. All partitions share one buffer, which is
 * sorted by partition whenever it is full, so its size does not follow their number.
 */
public final class BlockSplitter {
  /** Owns the buffer, and knows each row's partition. */
  public interface Router {
    int partitions();

    /** Empties the buffer, and returns it. */
    Batch refill();

    /** Writes the partition of each row in the buffer. */
    void route(int[] partitions);
  }

  private static final int MOST_BATCHES = 8;
  private static final int BYTES_PER_ROW = 2 * Integer.BYTES;

  private final BatchSource source;
  private final Router router;
  private final Workspace workspace;
  private final Workspace.Holding holding;
  private final BlockWriter block = new BlockWriter();
  private final int[] starts;
  private final Batch slice;

  private Batch buffer;
  private int[] places = new int[0];
  private int[] order = new int[0];
  private int next;
  private int partition;

  public BlockSplitter(BatchSource source, Router router, Workspace workspace) {
    this.source = source;
    this.router = router;
    this.workspace = workspace;
    this.holding = workspace.newHolding();
    this.starts = new int[router.partitions() + 1];
    this.buffer = router.refill();
    this.slice = new Batch(Arrays.stream(buffer.columns()).map(Column::dataType).toList());
  }

  /** Moves to the next block, which is within the limits of a batch, if there is one. */
  public boolean next() {
    if (next == buffer.size() && !fill()) {
      holding.update(0);
      return false;
    }
    while (starts[partition + 1] <= next) {
      partition++;
    }
    int count = Math.min(starts[partition + 1] - next, workspace.limits().batchRows());
    count = buffer.rowsThatFit(order, next, count, workspace.limits(), slice);
    slice.clear();
    buffer.copyTo(slice, order, next, count);
    block.encode(slice, 0, count);
    next += count;
    return true;
  }

  public int partition() {
    return partition;
  }

  public BlockWriter block() {
    return block;
  }

  /** The block's rows. */
  public Batch rows() {
    return slice;
  }

  private boolean fill() {
    Limits limits = workspace.limits();
    // Enough for blocks of an eighth of a batch, and otherwise small enough for the cache.
    long mostRows =
        (long) limits.batchRows() * Math.max(MOST_BATCHES, starts.length / MOST_BATCHES);
    buffer = router.refill();
    long bytes = 0;
    for (int from = 0;
        from < mostRows && bytes < mostBytes() && source.read(buffer);
        from = buffer.size()) {
      workspace.checkpoint();
      bytes += buffer.bytes(from, buffer.size());
      holding.update(
          buffer.retainedBytes()
              + slice.retainedBytes()
              + block.retainedBytes()
              + (long) BYTES_PER_ROW * buffer.size());
    }
    sort(buffer.size());
    return buffer.size() > 0;
  }

  private long mostBytes() {
    return workspace.limits().batchBytes() * (workspace.isShortOfMemory() ? 1 : MOST_BATCHES);
  }

  private void sort(int count) {
    places = Buffers.atLeast(places, count);
    order = Buffers.atLeast(order, count);
    router.route(places);
    CountingSort.place(places, count, starts);
    for (int row = 0; row < count; row++) {
      order[places[row]] = row;
    }
    next = 0;
    partition = 0;
  }
}
