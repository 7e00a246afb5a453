package io.lockstep.kernels.hash;

import io.lockstep.kernels.keys.Keys;

/**
 * Fills a partition whose keys do not repeat, in passes like a {@link Probe}'s. Each row takes a
 * slot unasked, and the few that met their own tag or a full group are looked at afterwards.
 */
final class DistinctInserts {
  private static final int PASS_ROWS = 512;

  private final Keys keys;
  private final long[] entries;
  private final long[] words;
  private final long[] patterns;
  private final long[] tags;
  private final long[] numbers;
  private final int[] doubts;

  /** For a table of that many rows. */
  DistinctInserts(Keys keys, int rows) {
    int most = Math.min(rows, PASS_ROWS);
    this.keys = keys;
    entries = new long[most];
    words = new long[most];
    patterns = new long[most];
    tags = new long[most];
    numbers = new long[most];
    doubts = new int[most];
  }

  /** Stops at the first key that repeats, and then leaves the table unfit for use. */
  boolean tryToFill(long[] table, PartitionedRows batches, int partition) {
    int count = 0;
    for (int batch = 0; batch < batches.entries.length; batch++) {
      int end = batches.starts[batch][partition + 1];
      for (int from = batches.starts[batch][partition], step; from < end; from += step) {
        step = Math.min(end - from, PASS_ROWS - count);
        System.arraycopy(batches.entries[batch], from, entries, count, step);
        count = (count + step) % PASS_ROWS;
        if (count == 0 && !tryToInsert(table, PASS_ROWS)) {
          return false;
        }
      }
    }
    return tryToInsert(table, count);
  }

  private boolean tryToInsert(long[] table, int count) {
    locate(entries, table.length / Groups.WORDS, words, count);
    spread(entries, patterns, count);
    addTags(table, count);
    findSlots(tags, numbers, words, count);
    placeRows(entries, numbers, count);
    doubt(tags, patterns, count);
    for (int i = 0, doubted = addNumbers(table, count); i < doubted; i++) {
      int row = (int) entries[doubts[i]];
      if (Groups.numberAt(
              table, Groups.findOrTake(table, (int) (entries[doubts[i]] >>> 32), keys, row))
          != row) {
        return false;
      }
    }
    return true;
  }

  private static void locate(long[] entries, long groups, long[] words, int count) {
    for (int i = 0; i < count; i++) {
      words[i] = Groups.home(entries[i] >>> 32, groups);
    }
  }

  private static void spread(long[] entries, long[] patterns, int count) {
    for (int i = 0; i < count; i++) {
      patterns[i] = Groups.pattern(entries[i] >>> 32);
    }
  }

  /** Keeps each group's tags as the row found them. */
  private void addTags(long[] table, int count) {
    long[] groups = words;
    long[] wanted = patterns;
    long[] found = tags;
    for (int i = 0; i < count; i++) {
      int group = (int) groups[i];
      long before = table[group];
      found[i] = before;
      table[group] = Groups.withTag(before, wanted[i]);
    }
  }

  private static void findSlots(long[] tags, long[] slots, long[] words, int count) {
    for (int i = 0; i < count; i++) {
      slots[i] = Groups.firstSlot(Groups.free(tags[i]));
    }
    for (int i = 0; i < count; i++) {
      words[i] += Groups.wordOf(slots[i]);
    }
  }

  private static void placeRows(long[] entries, long[] slots, int count) {
    for (int i = 0; i < count; i++) {
      slots[i] = Groups.inHalf(entries[i], slots[i]);
    }
  }

  private static void doubt(long[] tags, long[] patterns, int count) {
    for (int i = 0; i < count; i++) {
      patterns[i] = Groups.matching(tags[i], patterns[i]) | (tags[i] & Long.MIN_VALUE);
    }
  }

  /** Also lists the doubted rows, and returns their number. */
  private int addNumbers(long[] table, int count) {
    long[] at = words;
    long[] placed = numbers;
    long[] doubted = patterns;
    int listed = 0;
    for (int i = 0; i < count; i++) {
      if (doubted[i] != 0) {
        doubts[listed++] = i;
        if (Groups.isFull(tags[i])) {
          continue;
        }
      }
      table[(int) at[i]] |= placed[i];
    }
    return listed;
  }
}
