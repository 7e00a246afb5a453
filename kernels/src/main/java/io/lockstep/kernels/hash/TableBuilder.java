package io.lockstep.kernels.hash;

import io.lockstep.kernels.keys.CountingSort;
import io.lockstep.kernels.keys.Keys;
import java.util.Arrays;
import java.util.function.IntConsumer;

/**
 * The second stage of a build. Each partition has one owner, which takes its rows from every batch.
 * Owners write nothing in common, so they need no lock, and the table is the same on any number of
 * threads.
 */
final class TableBuilder {
  private final Keys keys;
  private final int count;
  private final KeyHash hash;
  private final Workers workers;
  private final SpareArrays spares;
  private final PartitionedRows batches;
  private final long[][] tables;

  private volatile boolean repeats;

  TableBuilder(Keys keys, int count, KeyHash hash, Workers workers, SpareArrays spares) {
    int partitions = PartitionedRows.partitionsFor(count);
    this.keys = keys;
    this.count = count;
    this.hash = hash;
    this.workers = workers;
    this.spares = spares;
    this.batches = new PartitionedRows(keys, count, partitions, hash, workers, spares);
    this.tables = new long[partitions][];
  }

  HashTable build() {
    workers.forEach(tables.length, this::distinctFiller);
    HashTable table = new HashTable(keys, count, hash, tables, repeats ? groupRuns() : null);
    spares.discardEntries(batches.entries);
    return table;
  }

  /** Makes each partition's table, and fills it unless some key is found to repeat. */
  private IntConsumer distinctFiller() {
    DistinctInserts inserts = new DistinctInserts(keys, count);
    return partition -> {
      tables[partition] = spares.emptyGroups(batches.rowsIn(partition));
      if (!repeats && !inserts.tryToFill(tables[partition], batches, partition)) {
        repeats = true;
      }
    };
  }

  /** Leaves in each slot its key's first row, and in the top half of each entry its slot. */
  private void insertPartition(int partition) {
    Arrays.fill(tables[partition], 0);
    for (int batch = 0; batch < batches.entries.length; batch++) {
      int[] starts = batches.starts[batch];
      Groups.insert(
          tables[partition],
          keys,
          batches.entries[batch],
          starts[partition],
          starts[partition + 1]);
    }
  }

  private HashTable.Runs groupRuns() {
    HashTable.Runs runs = new HashTable.Runs(count);
    int[] firstPlaces = new int[tables.length + 1];
    for (int partition = 0; partition < tables.length; partition++) {
      firstPlaces[partition + 1] = firstPlaces[partition] + batches.rowsIn(partition);
    }
    workers.forEach(
        tables.length, () -> partition -> groupPartition(partition, firstPlaces[partition], runs));
    int place = firstPlaces[tables.length];
    for (int row = 0; place < count; row++) {
      if (keys.isNull(row)) {
        runs.rows[place++] = row;
      }
    }
    return runs;
  }

  /** Sorts a partition's rows by slot, and leaves in each slot the place where its run starts. */
  private void groupPartition(int partition, int firstPlace, HashTable.Runs runs) {
    insertPartition(partition);
    long[] table = tables[partition];
    int[] places = new int[batches.rowsIn(partition)];
    int[] rows = new int[places.length];
    for (int batch = 0, next = 0; batch < batches.entries.length; batch++) {
      for (int i = batches.starts[batch][partition];
          i < batches.starts[batch][partition + 1];
          i++) {
        places[next] = (int) (batches.entries[batch][i] >>> 32);
        rows[next++] = (int) batches.entries[batch][i];
      }
    }
    int[] starts = new int[table.length / Groups.WORDS * Groups.SLOTS + 1];
    CountingSort.place(places, places.length, starts);
    for (int i = 0; i < places.length; i++) {
      runs.rows[firstPlace + places[i]] = rows[i];
    }
    for (int group = 0, slots = 0;
        group < table.length;
        group += Groups.WORDS, slots += Groups.SLOTS) {
      for (int slot = 0; slot < Groups.used(table[group]); slot++) {
        int start = firstPlace + starts[slots + slot];
        Groups.setNumber(table, group, slot, start);
        runs.ends[start] = firstPlace + starts[slots + slot + 1];
      }
    }
  }
}
