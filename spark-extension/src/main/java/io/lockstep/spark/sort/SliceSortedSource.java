package io.lockstep.spark.sort;

import io.lockstep.spark.columns.Batch;
import io.lockstep.spark.columns.BatchSource;
import io.lockstep.spark.columns.Block;
import io.lockstep.spark.columns.BlockStore;
import io.lockstep.spark.columns.BlockStream;
import io.lockstep.spark.columns.Limits;
import java.util.NavigableMap;
import java.util.TreeMap;
import java.util.stream.IntStream;

/**
 * Makes neighbours of rows with one key, in blocks that were sliced by that key. It sorts a slice
 * at a time, which mostly fits the cache and needs no merge.
 */
public final class SliceSortedSource implements BatchSource {
  private static final class Slice {
    final IntStream.Builder blocks = IntStream.builder();
    long bytes;
  }

  private final Order order;
  private final Limits limits;
  private final BlockStream blocks;
  private final BlockStore store;
  private final NavigableMap<Integer, Slice> slices = new TreeMap<>();
  private final SortBuffer buffer;
  private BatchSource current;
  private boolean filed;

  public SliceSortedSource(Order order, BlockStream blocks) {
    this.order = order;
    this.limits = order.workspace().limits();
    this.blocks = blocks;
    this.store = new BlockStore(order.workspace(), limits.tableBytes());
    this.buffer = new SortBuffer(order);
    this.current = buffer;
  }

  @Override
  public boolean read(Batch into) {
    if (!filed) {
      filed = true;
      file();
    }
    while (!current.read(into)) {
      if (slices.isEmpty()) {
        return false;
      }
      current.close();
      current = sorted(slices.pollFirstEntry().getValue());
    }
    return true;
  }

  private void file() {
    for (Block block = blocks.nextBlock(); block != null; block = blocks.nextBlock()) {
      order.workspace().checkpoint();
      Slice slice = slices.computeIfAbsent(block.slice(), number -> new Slice());
      slice.blocks.add(store.size());
      slice.bytes += block.decodedBytes();
      store.add(block);
    }
  }

  private BatchSource sorted(Slice slice) {
    order.workspace().checkpoint();
    BatchSource rows = store.source(slice.blocks.build().toArray(), limits);
    if (slice.bytes > Math.min(limits.batchBytes(), limits.spillBytes())) {
      return new SortedSource(order, rows);
    }
    Batch all = buffer.refill();
    while (rows.read(all)) {
      buffer.account();
    }
    buffer.sort();
    return buffer;
  }

  @Override
  public void close() {
    filed = true;
    slices.clear();
    current.close();
    store.close();
  }
}
