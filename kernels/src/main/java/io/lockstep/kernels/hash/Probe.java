package io.lockstep.kernels.hash;

import io.lockstep.kernels.keys.ByteKeys;
import io.lockstep.kernels.keys.Keys;
import io.lockstep.kernels.keys.LongKeys;
import java.util.Arrays;

/**
 * Looks up a batch of keys in passes. No load in a pass waits for another row's, and a pass that
 * misses the cache does little else, so that many misses overlap. It keeps only scratch space, and
 * serves any table.
 */
public final class Probe {
  private static final int PASS_ROWS = 512;

  /** The key may be in the table, but not in the first slot of its group that has its tag. */
  private static final int UNSURE = -2;

  private final long[] hashes = new long[PASS_ROWS];
  private final long[] indexes = new long[PASS_ROWS];
  private final long[] slots = new long[PASS_ROWS];
  private final long[] fetched = new long[PASS_ROWS];
  private final long[] candidates = new long[PASS_ROWS];
  private final int[] partitions = new int[PASS_ROWS];
  private final int[] listed = new int[PASS_ROWS + 1];

  /** Sets, for each of the first keys, the place where its run starts in the table, or -1. */
  public void find(HashTable table, Keys keys, int count, int[] first) {
    if (table.size == 0) {
      Arrays.fill(first, 0, count, -1);
      return;
    }
    for (int from = 0; from < count; from += PASS_ROWS) {
      int rows = Math.min(count - from, PASS_ROWS);
      table.hash.hash(keys, from, from + rows, hashes);
      pickCandidates(table, rows);
      if (table.runs != null) {
        toRows(table.runs.rows, rows);
      }
      if (keys instanceof LongKeys longs) {
        checkLongs(((LongKeys) table.keys).values(), longs.values(), from, rows);
      } else {
        checkBytes((ByteKeys) table.keys, (ByteKeys) keys, from, rows);
      }
      for (int i = 0, unsure = report(first, from, rows); i < unsure; i++) {
        first[from + listed[i]] = search(table, keys, from + listed[i], hashes[listed[i]]);
      }
    }
    for (int row = 0; keys.mayHaveNulls() && row < count; row++) {
      first[row] = keys.isNull(row) ? -1 : first[row];
    }
  }

  /**
   * A candidate is the number in the first slot with the key's tag; or -1, or {@link #UNSURE}. An
   * index is then some valid place, which is the candidate if there is one.
   */
  private void pickCandidates(HashTable table, int rows) {
    boolean whole = table.tables.length == 1;
    if (whole) {
      locate(hashes, table.groups[0], indexes, rows);
      fetch(table.tables[0], indexes, candidates, rows);
    } else {
      locateInPartitions(table.groups, rows);
      fetchTags(table.tables, rows);
    }
    match(candidates, hashes, slots, rows);
    noteMisses(slots, candidates, rows);
    pickSlots(slots, indexes, rows);
    if (whole) {
      fetch(table.tables[0], indexes, fetched, rows);
    } else {
      fetchNumbers(table.tables, rows);
    }
    takeNumbers(fetched, slots, indexes, candidates, rows);
  }

  private static void locate(long[] hashes, long groups, long[] indexes, int rows) {
    for (int i = 0; i < rows; i++) {
      indexes[i] = Groups.home(hashes[i], groups);
    }
  }

  private void locateInPartitions(int[] groups, int rows) {
    for (int i = 0; i < rows; i++) {
      partitions[i] = PartitionedRows.partitionOf(hashes[i], groups.length);
      indexes[i] = Groups.home(hashes[i], groups[partitions[i]]);
    }
  }

  private static void fetch(long[] source, long[] indexes, long[] out, int rows) {
    for (int i = 0; i < rows; i++) {
      out[i] = source[(int) indexes[i]];
    }
  }

  /** Also touches the group's last word, which may lie in the next cache line. */
  private void fetchTags(long[][] tables, int rows) {
    for (int i = 0; i < rows; i++) {
      long[] table = tables[partitions[i]];
      int group = (int) indexes[i];
      candidates[i] = table[group];
      fetched[i] = table[group + Groups.WORDS - 1];
    }
  }

  private void fetchNumbers(long[][] tables, int rows) {
    for (int i = 0; i < rows; i++) {
      fetched[i] = tables[partitions[i]][(int) indexes[i]];
    }
  }

  private static void match(long[] tags, long[] hashes, long[] found, int rows) {
    for (int i = 0; i < rows; i++) {
      found[i] = Groups.matching(tags[i], Groups.pattern(hashes[i]));
    }
  }

  /** Replaces the tags by 0 if one matched, and otherwise by -1, or -2 if the group is full. */
  private static void noteMisses(long[] found, long[] tags, int rows) {
    for (int i = 0; i < rows; i++) {
      tags[i] = (((found[i] >>> 1) - 1) >> 63) & ((tags[i] >> 63) - 1);
    }
  }

  private static void pickSlots(long[] slots, long[] indexes, int rows) {
    for (int i = 0; i < rows; i++) {
      slots[i] = Groups.firstSlot(slots[i]);
    }
    for (int i = 0; i < rows; i++) {
      indexes[i] += Groups.wordOf(slots[i]);
    }
  }

  private static void takeNumbers(
      long[] words, long[] slots, long[] places, long[] misses, int rows) {
    for (int i = 0; i < rows; i++) {
      places[i] = Groups.half(words[i], slots[i]) & ~(misses[i] >> 63);
    }
    for (int i = 0; i < rows; i++) {
      misses[i] |= places[i];
    }
  }

  private void toRows(int[] rowsByPlace, int rows) {
    for (int i = 0; i < rows; i++) {
      indexes[i] = rowsByPlace[(int) indexes[i]];
    }
  }

  /** Makes each candidate whose key differs {@link #UNSURE}. */
  private void checkLongs(long[] stored, long[] sought, int from, int rows) {
    fetch(stored, indexes, fetched, rows);
    System.arraycopy(sought, from, slots, 0, rows);
    compare(fetched, slots, candidates, rows);
  }

  private static void compare(long[] stored, long[] sought, long[] candidates, int rows) {
    for (int i = 0; i < rows; i++) {
      long difference = stored[i] ^ sought[i];
      stored[i] = ((difference | -difference) & ~candidates[i]) >> 63;
    }
    for (int i = 0; i < rows; i++) {
      candidates[i] ^= (candidates[i] ^ UNSURE) & stored[i];
    }
  }

  private void checkBytes(ByteKeys stored, ByteKeys sought, int from, int rows) {
    int count = 0;
    for (int i = 0; i < rows; i++) {
      listed[count] = i;
      count += (int) (~candidates[i] >>> 63);
    }
    for (int i = 0; i < count; i++) {
      fetched[i] = stored.touch((int) indexes[listed[i]]);
    }
    for (int i = 0; i < count; i++) {
      int row = listed[i];
      if (!sought.sameValue(from + row, stored, (int) indexes[row])) {
        candidates[row] = UNSURE;
      }
    }
  }

  /** Also lists the rows that are unsure, and returns their number. */
  private int report(int[] first, int from, int rows) {
    long[] found = candidates;
    int count = 0;
    for (int i = 0; i < rows; i++) {
      int place = (int) found[i];
      first[from + i] = place;
      if (place == UNSURE) {
        listed[count++] = i;
      }
    }
    return count;
  }

  private static int search(HashTable table, Keys keys, int row, long hash) {
    int partition = PartitionedRows.partitionOf(hash, table.tables.length);
    long[] groups = table.tables[partition];
    for (int group = (int) Groups.home(hash, table.groups[partition]);
        ;
        group = Groups.next(groups, group)) {
      for (long found = Groups.matching(groups[group], Groups.pattern(hash));
          found != 0;
          found &= found - 1) {
        int place = Groups.number(groups, group, Groups.firstSlot(found));
        if (table.keys.sameValue(table.rowAt(place), keys, row)) {
          return place;
        }
      }
      if (!Groups.isFull(groups[group])) {
        return -1;
      }
    }
  }
}
