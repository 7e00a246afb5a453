package io.lockstep.kernels.hash;

import io.lockstep.kernels.keys.CountingSort;
import io.lockstep.kernels.keys.Keys;
import java.util.function.IntConsumer;

/**
 * The usual parallel build, for comparison: each thread partitions a batch and at once inserts it,
 * under each partition's lock. It is in the kernel's package so as to fill the very same groups.
 */
public final class LockingBuild {
  private final Keys keys;
  private final int count;
  private final long[][] tables;

  private LockingBuild(Keys keys, int count) {
    this.keys = keys;
    this.count = count;
    this.tables = new long[PartitionedRows.partitionsFor(count)][];
  }

  /** The keys must be unique, and none NULL. */
  public static HashTable build(Keys keys, int count, Workers workers) {
    LockingBuild build = new LockingBuild(keys, count);
    long[][] tables = build.tables;
    workers.forEach(
        tables.length,
        () -> partition -> tables[partition] = new long[Groups.wordsFor(count / tables.length)]);
    workers.forEach((count - 1) / PartitionedRows.BATCH_ROWS + 1, () -> build.new Inserter());
    return new HashTable(keys, count, KeyHash.STANDARD, tables, null);
  }

  private final class Inserter implements IntConsumer {
    private final long[] hashes = new long[Math.min(count, PartitionedRows.BATCH_ROWS)];
    private final long[] entries = new long[hashes.length];
    private final int[] places = new int[hashes.length];
    private final int[] starts = new int[tables.length + 1];

    @Override
    public void accept(int batch) {
      int from = batch * PartitionedRows.BATCH_ROWS;
      int rows = Math.min(count - from, hashes.length);
      KeyHash.STANDARD.hash(keys, from, from + rows, hashes);
      for (int i = 0; i < rows; i++) {
        places[i] = PartitionedRows.partitionOf(hashes[i], tables.length);
      }
      CountingSort.place(places, rows, starts);
      for (int i = 0; i < rows; i++) {
        entries[places[i]] = hashes[i] << 32 | (from + i);
      }
      for (int partition = 0; partition < tables.length; partition++) {
        synchronized (tables[partition]) {
          Groups.insert(tables[partition], keys, entries, starts[partition], starts[partition + 1]);
        }
      }
    }
  }
}
