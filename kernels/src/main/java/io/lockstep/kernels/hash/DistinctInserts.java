package io.lockstep.kernels.hash;

import io.lockstep.kernels.keys.Keys;

/**
 * Fills a partition whose keys do not repeat, in passes like a {@link Probe}'s. Each row takes a
 * slot unasked, and the few that met their own tag or a full group are looked at afterwards. It
 * keeps only scratch space, and serves any table.
 */
final class DistinctInserts {
  private static final int PASS_ROWS = 512;

  private final Entries entries = new Entries(PASS_ROWS);
  private final long[] indexes = new long[PASS_ROWS];
  private final long[] patterns = new long[PASS_ROWS];
  private final long[] tags = new long[PASS_ROWS];
  private final long[] prints = new long[PASS_ROWS];
  private final int[] doubts = new int[PASS_ROWS];

  /** Stops at the first key that repeats, and then leaves the table unfit for use. */
  boolean tryToFill(Groups groups, Keys keys, PartitionedRows batches, int partition) {
    groups.clear(partition);
    int count = 0;
    for (int batch = 0; batch < batches.entries.length; batch++) {
      int end = batches.starts[batch][partition + 1];
      for (int from = batches.starts[batch][partition], step; from < end; from += step) {
        step = Math.min(end - from, PASS_ROWS - count);
        System.arraycopy(batches.entries[batch].hashes, from, entries.hashes, count, step);
        System.arraycopy(batches.entries[batch].rows, from, entries.rows, count, step);
        count = (count + step) % PASS_ROWS;
        if (count == 0 && !tryToInsert(groups, keys, partition, PASS_ROWS)) {
          return false;
        }
      }
    }
    return tryToInsert(groups, keys, partition, count);
  }

  private boolean tryToInsert(Groups groups, Keys keys, int partition, int count) {
    long[] hashes = entries.hashes;
    groups.locateIn(partition, hashes, indexes, count);
    spread(hashes, patterns, count);
    addTags(groups.words, count);
    findSlots(tags, indexes, count);
    print(groups, hashes, prints, count);
    doubt(tags, patterns, count);
    for (int i = 0, doubted = fillSlots(groups.words, count); i < doubted; i++) {
      int row = entries.rows[doubts[i]];
      if (groups.number(groups.findOrTake(hashes[doubts[i]], keys, row)) != row) {
        return false;
      }
    }
    return true;
  }

  private static void spread(long[] hashes, long[] patterns, int count) {
    for (int i = 0; i < count; i++) {
      patterns[i] = Tags.pattern(hashes[i]);
    }
  }

  /** Keeps each group's tags as the row found them. */
  private void addTags(long[] table, int count) {
    long[] homes = indexes;
    long[] wanted = patterns;
    long[] found = tags;
    for (int i = 0; i < count; i++) {
      int group = (int) homes[i];
      long before = table[group];
      found[i] = before;
      table[group] = Tags.with(before, wanted[i]);
    }
  }

  private static void findSlots(long[] tags, long[] indexes, int count) {
    for (int i = 0; i < count; i++) {
      indexes[i] += Tags.firstSlot(Tags.free(tags[i]));
    }
  }

  private static void print(Groups groups, long[] hashes, long[] prints, int count) {
    for (int i = 0; i < count; i++) {
      prints[i] = groups.print(hashes[i]);
    }
  }

  private static void doubt(long[] tags, long[] patterns, int count) {
    for (int i = 0; i < count; i++) {
      patterns[i] = Tags.matching(tags[i], patterns[i]) | (tags[i] & Long.MIN_VALUE);
    }
  }

  /** Also lists the doubted rows, and returns their number. */
  private int fillSlots(long[] table, int count) {
    long[] at = indexes;
    long[] slots = prints;
    long[] doubted = patterns;
    int[] rows = entries.rows;
    int listed = 0;
    for (int i = 0; i < count; i++) {
      if (doubted[i] != 0) {
        doubts[listed++] = i;
        if (Tags.isFull(tags[i])) {
          continue;
        }
      }
      table[(int) at[i]] = slots[i] | rows[i];
    }
    return listed;
  }
}
