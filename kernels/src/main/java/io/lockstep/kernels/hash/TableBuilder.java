package io.lockstep.kernels.hash;

import io.lockstep.kernels.keys.CountingSort;
import io.lockstep.kernels.keys.Keys;

/**
 * A build. In its second stage, each partition has one owner, which takes its rows from every
 * batch. Owners write nothing in common, so they need no lock, and the table is the same on any
 * number of threads.
 */
final class TableBuilder {
  private final Keys keys;
  private final int count;
  private final KeyHash hash;
  private final Workers workers;
  private final SpareArrays spares;
  private final PartitionedRows batches;

  private long[] words = new long[0];
  private volatile boolean repeats;

  TableBuilder(Keys keys, int count, KeyHash hash, Workers workers, SpareArrays spares) {
    this.keys = keys;
    this.count = count;
    this.hash = hash;
    this.workers = workers;
    this.spares = spares;
    this.batches = new PartitionedRows(keys, count, hash, spares);
  }

  HashTable build() {
    // One thread zeroes a new array, so the others get on with the first stage.
    workers.forEach(
        batches.entries.length,
        batches::newSorter,
        () -> words = spares.words(Groups.wordsFor(count)));
    Groups groups = new Groups(words, count, batches::rowsIn);
    workers.forEach(groups.partitions, () -> partition -> fillDistinct(groups, partition));
    HashTable table = new HashTable(keys, count, hash, groups, repeats ? groupRuns(groups) : null);
    spares.discardEntries(batches.entries);
    return table;
  }

  /** Fills a partition, unless some key is found to repeat. */
  private void fillDistinct(Groups groups, int partition) {
    DistinctInserts inserts = spares.inserts();
    if (!repeats && !inserts.tryToFill(groups, keys, batches, partition)) {
      repeats = true;
    }
    spares.discardInserts(inserts);
  }

  private HashTable.Runs groupRuns(Groups groups) {
    HashTable.Runs runs = new HashTable.Runs(count);
    int[] firstPlaces = new int[groups.partitions + 1];
    for (int partition = 0; partition < groups.partitions; partition++) {
      firstPlaces[partition + 1] = firstPlaces[partition] + batches.rowsIn(partition);
    }
    workers.forEach(
        groups.partitions,
        () -> partition -> groupPartition(groups, partition, firstPlaces[partition], runs));
    int place = firstPlaces[groups.partitions];
    for (int row = 0; place < count; row++) {
      if (keys.isNull(row)) {
        runs.rows[place++] = row;
      }
    }
    return runs;
  }

  /** Sorts a partition's rows by slot, and leaves in each slot the place where its run starts. */
  private void groupPartition(Groups groups, int partition, int firstPlace, HashTable.Runs runs) {
    int start = groups.start(partition);
    int[] places = new int[batches.rowsIn(partition)];
    int[] rows = new int[places.length];
    groups.clear(partition);
    for (int batch = 0, next = 0; batch < batches.entries.length; batch++) {
      Entries entries = batches.entries[batch];
      int[] bounds = batches.starts[batch];
      for (int i = bounds[partition]; i < bounds[partition + 1]; i++) {
        places[next] = groups.findOrTake(entries.hashes[i], keys, entries.rows[i]) - start;
        rows[next++] = entries.rows[i];
      }
    }
    int[] starts = new int[groups.start(partition + 1) - start + 1];
    CountingSort.place(places, places.length, starts);
    for (int i = 0; i < places.length; i++) {
      runs.rows[firstPlace + places[i]] = rows[i];
    }
    for (int slot = 0; slot < starts.length - 1; slot++) {
      if (starts[slot] < starts[slot + 1]) {
        groups.setNumber(start + slot, firstPlace + starts[slot]);
        runs.ends[firstPlace + starts[slot]] = firstPlace + starts[slot + 1];
      }
    }
  }
}
