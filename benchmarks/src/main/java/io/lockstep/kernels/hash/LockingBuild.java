package io.lockstep.kernels.hash;

import io.lockstep.kernels.keys.CountingSort;
import io.lockstep.kernels.keys.Keys;
import java.util.function.IntConsumer;
import java.util.stream.Stream;

/**
 * The usual parallel build, for comparison: each thread partitions a batch and at once inserts it,
 * under each partition's lock. It is in the kernel's package so as to fill the very same groups.
 */
public final class LockingBuild {
  private final Keys keys;
  private final int count;
  private final Groups groups;
  private final Object[] locks;

  private LockingBuild(Keys keys, int count) {
    int partitions = PartitionedRows.partitionsFor(count);
    this.keys = keys;
    this.count = count;
    this.groups = new Groups(new long[Groups.wordsFor(count)], count, any -> count / partitions);
    this.locks = Stream.generate(Object::new).limit(partitions).toArray();
  }

  /** The keys must be unique, and none NULL. */
  public static HashTable build(Keys keys, int count, Workers workers) {
    LockingBuild build = new LockingBuild(keys, count);
    workers.forEach((count - 1) / PartitionedRows.BATCH_ROWS + 1, () -> build.new Inserter());
    return new HashTable(keys, count, KeyHash.STANDARD, build.groups, null);
  }

  private final class Inserter implements IntConsumer {
    private final long[] hashes = new long[Math.min(count, PartitionedRows.BATCH_ROWS)];
    private final Entries entries = new Entries(hashes.length);
    private final int[] places = new int[hashes.length];
    private final int[] starts = new int[locks.length + 1];

    @Override
    public void accept(int batch) {
      int from = batch * PartitionedRows.BATCH_ROWS;
      int rows = Math.min(count - from, hashes.length);
      KeyHash.STANDARD.hash(keys, from, from + rows, hashes);
      for (int i = 0; i < rows; i++) {
        places[i] = PartitionedRows.partitionOf(hashes[i], locks.length);
      }
      CountingSort.place(places, rows, starts);
      for (int i = 0; i < rows; i++) {
        entries.hashes[places[i]] = hashes[i];
        entries.rows[places[i]] = from + i;
      }
      for (int partition = 0; partition < locks.length; partition++) {
        synchronized (locks[partition]) {
          for (int i = starts[partition]; i < starts[partition + 1]; i++) {
            groups.findOrTake(entries.hashes[i], keys, entries.rows[i]);
          }
        }
      }
    }
  }
}
