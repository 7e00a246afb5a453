package io.lockstep.spark.columns;

import io.lockstep.kernels.keys.Apart;
import io.lockstep.kernels.keys.Buffers;
import io.lockstep.kernels.keys.CountingSort;
import java.util.Arrays;
import java.util.List;
import java.util.stream.Stream;
import org.apache.spark.sql.types.DataType;
import org.jspecify.annotations.Nullable;

/**
 * Deals a source's rows out to slices, as blocks. All slices share a few chunks, so their size does
 * not follow the number of slices. Each chunk is sorted by slice while it is in the cache.
 */
public final class BlockSplitter implements BlockStream {
  /** Owns the batch that a chunk is read into, and knows each row's slice. */
  public interface Router {
    int slices();

    /** Empties the batch, and returns it. */
    Batch refill();

    /** Writes the slice of each row in the batch. */
    void route(int[] slices);
  }

  private static final int MOST_BATCHES = 8;
  private static final int BLOCK_BYTES = 8 << 10;
  private static final int BYTES_PER_COLUMN = 512;
  private static final int BYTES_PER_ROW = 2 * Integer.BYTES;
  private static final int CHUNK_BYTES = 256 << 10;
  private static final int MOST_CHUNKS = 8;

  private final List<DataType> types;
  private final BatchSource source;
  private final Router router;
  private final Workspace workspace;
  private final Workspace.Holding holding;
  private final BlockWriter writer = new BlockWriter();
  private final Batch rows;

  /** By chunk. One batch for all would be large enough to make the collector start marking. */
  private Batch[] buffers;

  /** By chunk: where each slice starts, and where the last one ends. */
  private final int[][] starts;

  private int[] places = new int[0];
  private int[] order = new int[0];
  private int chunks;

  // The next rows to give out.
  private int slice;
  private int chunk;
  private int taken;

  public BlockSplitter(BatchSource source, Router router, Workspace workspace) {
    this.types = Arrays.stream(router.refill().columns()).map(Column::dataType).toList();
    this.source = source;
    this.router = router;
    this.workspace = workspace;
    this.holding = workspace.newHolding();
    this.starts = new int[MOST_CHUNKS][router.slices() + 1];
    this.buffers = newBuffers();
    this.rows = new Batch(types);
    this.slice = router.slices();
  }

  /** Each is within the limits of a batch. */
  @Override
  public @Nullable Block nextBlock() {
    rows.clear();
    while (slice < router.slices() || fill()) {
      int current = slice;
      Apart.run(this::takeRows);
      if (rows.size() > 0) {
        return Apart.get(() -> writer.encode(rows, 0, rows.size(), current));
      }
    }
    holding.update(0);
    return null;
  }

  /** The last block's rows. */
  public Batch rows() {
    return rows;
  }

  /** Takes the rest of the slice from each chunk in turn, or as much as makes a batch. */
  private void takeRows() {
    Limits limits = workspace.limits();
    for (long bytes = 0; chunk < chunks; chunk++, taken = 0) {
      Batch buffer = buffers[chunk];
      int end = starts[chunk][slice + 1];
      for (int from = starts[chunk][slice] + taken, count;
          from < end;
          from += count, taken += count) {
        count = buffer.rowsThatFit(from, end, limits);
        bytes += buffer.bytes(from, from + count);
        if (rows.size() > 0
            && (rows.size() + count > limits.batchRows() || bytes > limits.batchBytes())) {
          return;
        }
        buffer.copyTo(rows, from, count);
      }
    }
    chunk = 0;
    slice++;
  }

  private Batch[] newBuffers() {
    return Stream.generate(() -> new Batch(types)).limit(MOST_CHUNKS).toArray(Batch[]::new);
  }

  private long bufferBytes() {
    return Arrays.stream(buffers).mapToLong(Batch::retainedBytes).sum();
  }

  private boolean fill() {
    // In time, each chunk would keep room for the largest row.
    if (bufferBytes() > 2 * MOST_BATCHES * workspace.limits().batchBytes()) {
      buffers = newBuffers();
    }
    long bytes = 0;
    for (chunks = 0; chunks < MOST_CHUNKS && bytes < mostBytes(); chunks++) {
      long added =
          addChunk(Math.min(mostBytes(), Math.max(CHUNK_BYTES, mostBytes() / MOST_CHUNKS)));
      if (added == 0) {
        break;
      }
      bytes += added;
    }
    slice = chunks == 0 ? slice : 0;
    return chunks > 0;
  }

  /** Returns the size of its rows. */
  private long addChunk(long mostBytes) {
    long mostRows = (long) workspace.limits().batchRows() * router.slices();
    Batch read = router.refill();
    long bytes = 0;
    for (int from = 0;
        from < mostRows && bytes < mostBytes && Apart.get(() -> source.read(read));
        from = read.size()) {
      workspace.checkpoint();
      bytes += read.bytes(from, read.size());
    }
    Apart.run(() -> sort(read));
    holding.update(
        read.retainedBytes()
            + bufferBytes()
            + rows.retainedBytes()
            + writer.retainedBytes()
            + (long) BYTES_PER_ROW * order.length);
    return bytes;
  }

  /** Enough for blocks that are worth their overhead. */
  private long mostBytes() {
    long room = workspace.limits().batchBytes() * (workspace.isShortOfMemory() ? 1 : MOST_BATCHES);
    return Math.min(
        room, (long) router.slices() * (BLOCK_BYTES + BYTES_PER_COLUMN * rows.columns().length));
  }

  private void sort(Batch read) {
    int count = read.size();
    places = Buffers.atLeast(places, count);
    order = Buffers.atLeast(order, count);
    router.route(places);
    CountingSort.place(places, count, starts[chunks]);
    for (int row = 0; row < count; row++) {
      order[places[row]] = row;
    }
    buffers[chunks].clear();
    read.copyTo(buffers[chunks], order, 0, count);
  }
}
