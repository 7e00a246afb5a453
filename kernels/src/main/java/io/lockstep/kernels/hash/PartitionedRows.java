package io.lockstep.kernels.hash;

import io.lockstep.kernels.keys.Buffers;
import io.lockstep.kernels.keys.CountingSort;
import io.lockstep.kernels.keys.Keys;
import java.util.function.IntConsumer;

/**
 * The first stage of a build: each batch's rows, sorted by the top bits of their hashes. NULL keys
 * are in a partition after the last.
 */
final class PartitionedRows {
  static final int BATCH_ROWS = 1 << 15;

  /** A partition's groups then fit the second-level cache. */
  private static final int PARTITION_ROWS = 1 << 13;

  private static final int MOST_PARTITIONS = 1 << 11;

  /** By batch. */
  final Entries[] entries;

  /** By batch: where each partition starts, and where the last one ends. */
  final int[][] starts;

  private final Keys keys;
  private final int count;
  private final int partitions;
  private final KeyHash hash;
  private final SpareArrays spares;

  PartitionedRows(Keys keys, int count, KeyHash hash, SpareArrays spares) {
    this.keys = keys;
    this.count = count;
    this.partitions = partitionsFor(count);
    this.hash = hash;
    this.spares = spares;
    int batches = count == 0 ? 0 : (count - 1) / BATCH_ROWS + 1;
    entries = new Entries[batches];
    starts = new int[batches][];
  }

  /** For one thread. Each batch must be given to some sorter before its entries are read. */
  IntConsumer newSorter() {
    return new Sorter();
  }

  static int partitionsFor(int rows) {
    return rows <= 4 * PARTITION_ROWS ? 1 : Math.min(rows / PARTITION_ROWS, MOST_PARTITIONS);
  }

  /** The high half of a hash, read as a fraction, picks its partition. */
  static int partitionOf(long hash, int partitions) {
    return (int) (((hash >>> 32) * partitions) >>> 32);
  }

  int rowsIn(int partition) {
    int rows = 0;
    for (int[] inBatch : starts) {
      rows += inBatch[partition + 1] - inBatch[partition];
    }
    return rows;
  }

  private final class Sorter implements IntConsumer {
    private long[] hashes = new long[0];
    private int[] places = new int[0];

    @Override
    public void accept(int batch) {
      int from = batch * BATCH_ROWS;
      int rows = Math.min(count - from, BATCH_ROWS);
      if (partitions == 1 && !keys.mayHaveNulls()) {
        takeAll(batch, from, rows);
      } else {
        sort(batch, from, rows);
      }
    }

    private void takeAll(int batch, int from, int rows) {
      Entries all = spares.entries(rows);
      hash.hash(keys, from, from + rows, all.hashes);
      for (int i = 0; i < rows; i++) {
        all.rows[i] = from + i;
      }
      starts[batch] = new int[] {0, rows, rows};
      entries[batch] = all;
    }

    private void sort(int batch, int from, int rows) {
      hashes = Buffers.atLeast(hashes, rows);
      places = Buffers.atLeast(places, rows);
      hash.hash(keys, from, from + rows, hashes);
      for (int i = 0; i < rows; i++) {
        places[i] = partitionOf(hashes[i], partitions);
      }
      for (int i = 0; keys.mayHaveNulls() && i < rows; i++) {
        places[i] = keys.isNull(from + i) ? partitions : places[i];
      }
      starts[batch] = new int[partitions + 2];
      CountingSort.place(places, rows, starts[batch]);
      Entries sorted = spares.entries(rows);
      for (int i = 0; i < rows; i++) {
        sorted.hashes[places[i]] = hashes[i];
        sorted.rows[places[i]] = from + i;
      }
      entries[batch] = sorted;
    }
  }
}
