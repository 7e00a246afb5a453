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
  private static final int PASS_ROWS = 256;

  /** No tag in the key's group is its own, but the group is full and may have overflowed. */
  private static final int UNSURE = -2;

  private final long[] hashes = new long[PASS_ROWS];
  private final long[] tags = new long[PASS_ROWS];
  private final long[] fetched = new long[PASS_ROWS];
  private final int[] partitions = new int[PASS_ROWS];
  private final int[] candidates = new int[PASS_ROWS];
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
      if (table.tables.length == 1) {
        pickInCache(table.tables[0], rows);
      } else {
        locate(table, rows);
        readTags(table.tables, rows);
        pickCandidates(table.tables, rows);
      }
      System.arraycopy(candidates, 0, first, from, rows);
      if (table.runs != null) {
        toRows(table.runs.rows, rows);
      }
      if (keys instanceof LongKeys longs) {
        checkLongs(((LongKeys) table.keys).values(), longs.values(), from, rows);
      } else {
        checkBytes((ByteKeys) table.keys, (ByteKeys) keys, from, rows);
      }
      for (int i = 0, unsure = listDoubts(rows); i < unsure; i++) {
        first[from + listed[i]] = search(table, keys, from + listed[i], hashes[listed[i]]);
      }
    }
    for (int row = 0; keys.mayHaveNulls() && row < count; row++) {
      first[row] = keys.isNull(row) ? -1 : first[row];
    }
  }

  private void locate(HashTable table, int rows) {
    int[] groups = table.groups;
    for (int i = 0; i < rows; i++) {
      partitions[i] = PartitionedRows.partitionOf(hashes[i], groups.length);
      candidates[i] = Groups.home((int) hashes[i], groups[partitions[i]]);
    }
  }

  /** Also touches the group's last word, which may lie in the next cache line. */
  private void readTags(long[][] tables, int rows) {
    for (int i = 0; i < rows; i++) {
      long[] table = tables[partitions[i]];
      tags[i] = table[candidates[i]];
      fetched[i] = table[candidates[i] + Groups.WORDS - 1];
    }
  }

  private void pickCandidates(long[][] tables, int rows) {
    for (int i = 0; i < rows; i++) {
      candidates[i] = pick(tables[partitions[i]], candidates[i], tags[i], (int) hashes[i]);
    }
  }

  /** A table of one partition has no misses to overlap, and one pass takes fewer instructions. */
  private void pickInCache(long[] table, int rows) {
    int groups = table.length / Groups.WORDS;
    long[] in = hashes;
    int[] out = candidates;
    for (int i = 0; i < rows; i++) {
      int group = Groups.home((int) in[i], groups);
      out[i] = pick(table, group, table[group], (int) in[i]);
    }
  }

  /** The number in the first slot with the key's tag; or -1, or {@link #UNSURE}. */
  private static int pick(long[] table, int group, long tags, int hash) {
    long found = Groups.matching(tags, hash);
    int zeros = Long.numberOfTrailingZeros(found);
    int none = -(zeros >>> 6);
    return (Groups.number(table, group, Groups.firstSlot(found)) | none)
        + (none & (int) (tags >> 63));
  }

  private void toRows(int[] rowsByPlace, int rows) {
    for (int i = 0; i < rows; i++) {
      int none = candidates[i] >> 31;
      candidates[i] = (rowsByPlace[candidates[i] & ~none] & ~none) | (candidates[i] & none);
    }
  }

  /** Makes each candidate whose key differs {@link #UNSURE}. */
  private void checkLongs(long[] stored, long[] sought, int from, int rows) {
    for (int i = 0; i < rows; i++) {
      fetched[i] = stored[Math.max(candidates[i], 0)];
    }
    for (int i = 0; i < rows; i++) {
      int row = candidates[i];
      int some = ~row >> 31;
      long difference = fetched[i] ^ sought[from + i];
      int wrong = (int) ((difference | -difference) >> 63) & some;
      candidates[i] = (row & ~wrong) | (UNSURE & wrong);
    }
  }

  private void checkBytes(ByteKeys stored, ByteKeys sought, int from, int rows) {
    int count = 0;
    for (int i = 0; i < rows; i++) {
      listed[count] = i;
      count += ~candidates[i] >>> 31;
    }
    for (int i = 0; i < count; i++) {
      fetched[i] = stored.touch(candidates[listed[i]]);
    }
    for (int i = 0; i < count; i++) {
      int row = listed[i];
      if (!sought.sameValue(from + row, stored, candidates[row])) {
        candidates[row] = UNSURE;
      }
    }
  }

  private int listDoubts(int rows) {
    int count = 0;
    for (int i = 0; i < rows; i++) {
      if (candidates[i] == UNSURE) {
        listed[count++] = i;
      }
    }
    return count;
  }

  private static int search(HashTable table, Keys keys, int row, long hash) {
    int partition = PartitionedRows.partitionOf(hash, table.tables.length);
    long[] groups = table.tables[partition];
    for (int group = Groups.home((int) hash, table.groups[partition]);
        ;
        group = Groups.next(groups, group)) {
      for (long found = Groups.matching(groups[group], (int) hash);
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
