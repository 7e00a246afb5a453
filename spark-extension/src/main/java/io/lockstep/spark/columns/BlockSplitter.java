package io.lockstep.spark.columns;

import io.lockstep.kernels.keys.Buffers;
import io.lockstep.kernels.keys.CountingSort;
import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/**
 * Deals a source's rows out to slices, as blocks. All slices share one buffer, which is sorted by
 * slice whenever it is full, so its size does not follow their number.
 */
public final class BlockSplitter implements BlockStream {
  /** Owns the buffer, and knows each row's slice. */
  public interface Router {
    int slices();

    /** Empties the buffer, and returns it. */
    Batch refill();

    /** Writes the slice of each row in the buffer. */
    void route(int[] slices);
  }

  private static final int MOST_BATCHES = 8;
  private static final int BLOCK_BYTES = 8 << 10;
  private static final int BYTES_PER_COLUMN = 512;
  private static final int BYTES_PER_ROW = 2 * Integer.BYTES;

  private final BatchSource source;
  private final Router router;
  private final Workspace workspace;
  private final Workspace.Holding holding;
  private final BlockWriter writer = new BlockWriter();
  private final int[] starts;
  private final Batch rows;

  private Batch buffer;
  private int[] places = new int[0];
  private int[] order = new int[0];
  private int next;
  private int slice;

  public BlockSplitter(BatchSource source, Router router, Workspace workspace) {
    this.source = source;
    this.router = router;
    this.workspace = workspace;
    this.holding = workspace.newHolding();
    this.starts = new int[router.slices() + 1];
    this.buffer = router.refill();
    this.rows = new Batch(Arrays.stream(buffer.columns()).map(Column::dataType).toList());
  }

  /** Each is within the limits of a batch. */
  @Override
  public @Nullable Block nextBlock() {
    if (next == buffer.size() && !fill()) {
      holding.update(0);
      return null;
    }
    while (starts[slice + 1] <= next) {
      slice++;
    }
    int count = rows.gather(buffer, order, next, starts[slice + 1] - next, workspace.limits());
    next += count;
    return writer.encode(rows, 0, count, slice);
  }

  /** The last block's rows. */
  public Batch rows() {
    return rows;
  }

  private boolean fill() {
    long mostRows = (long) workspace.limits().batchRows() * starts.length;
    buffer = router.refill();
    long bytes = 0;
    for (int from = 0;
        from < mostRows && bytes < mostBytes() && source.read(buffer);
        from = buffer.size()) {
      workspace.checkpoint();
      bytes += buffer.bytes(from, buffer.size());
      holding.update(
          buffer.retainedBytes()
              + rows.retainedBytes()
              + writer.retainedBytes()
              + (long) BYTES_PER_ROW * buffer.size());
    }
    sort(buffer.size());
    return buffer.size() > 0;
  }

  /** Enough for blocks that are worth their overhead, and no more, so as to stay in the cache. */
  private long mostBytes() {
    long room = workspace.limits().batchBytes() * (workspace.isShortOfMemory() ? 1 : MOST_BATCHES);
    return Math.min(
        room, (long) starts.length * (BLOCK_BYTES + BYTES_PER_COLUMN * buffer.columns().length));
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
    slice = 0;
  }
}
