package io.lockstep.kernels.hash;

import io.lockstep.kernels.keys.ByteKeys;
import io.lockstep.kernels.keys.Keys;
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
      pickCandidates(table.groups, rows);
      if (!table.hash.identifies(keys)) {
        checkValues(table, keys, from, rows, first);
      }
      for (int i = 0, unsure = report(first, from, rows); i < unsure; i++) {
        first[from + listed[i]] = table.find(keys, from + listed[i], hashes[listed[i]]);
      }
    }
    for (int row = 0; keys.mayHaveNulls() && row < count; row++) {
      first[row] = keys.isNull(row) ? -1 : first[row];
    }
  }

  /** A candidate is the number in a slot with the key's hash; or -1, or {@link #UNSURE}. */
  private void pickCandidates(Groups groups, int rows) {
    groups.locate(hashes, indexes, rows);
    fetch(groups.words, indexes, candidates, rows);
    match(candidates, hashes, slots, rows);
    noteDoubts(slots, candidates, rows);
    pickSlots(slots, indexes, rows);
    fetch(groups.words, indexes, fetched, rows);
    removePrints(groups, hashes, fetched, rows);
    noteMisses(fetched, groups.numberBits, slots, rows);
    takeNumbers(fetched, slots, candidates, rows);
  }

  private static void fetch(long[] words, long[] indexes, long[] out, int rows) {
    for (int i = 0; i < rows; i++) {
      out[i] = words[(int) indexes[i]];
    }
  }

  private static void match(long[] tags, long[] hashes, long[] found, int rows) {
    for (int i = 0; i < rows; i++) {
      found[i] = Tags.matching(tags[i], Tags.pattern(hashes[i]));
    }
  }

  /**
   * Replaces the tags by {@link #UNSURE} if several matched or the group is full, and else by -1.
   */
  private static void noteDoubts(long[] found, long[] tags, int rows) {
    for (int i = 0; i < rows; i++) {
      tags[i] = ~((-(found[i] & (found[i] - 1)) | tags[i]) >>> 63);
    }
  }

  private static void pickSlots(long[] slots, long[] indexes, int rows) {
    for (int i = 0; i < rows; i++) {
      slots[i] = Tags.firstSlot(slots[i]);
      indexes[i] += slots[i];
    }
  }

  /** Of a slot with the key's hash, that leaves only the number. */
  private static void removePrints(Groups groups, long[] hashes, long[] words, int rows) {
    for (int i = 0; i < rows; i++) {
      words[i] ^= groups.print(hashes[i]);
    }
  }

  /** Replaces each slot by -1 if there is none or more than a number is left, and else by 0. */
  private static void noteMisses(long[] words, int numberBits, long[] slots, int rows) {
    for (int i = 0; i < rows; i++) {
      slots[i] = (-(words[i] >>> numberBits) | (slots[i] - 1)) >> 63;
    }
  }

  private static void takeNumbers(long[] numbers, long[] misses, long[] candidates, int rows) {
    for (int i = 0; i < rows; i++) {
      candidates[i] = numbers[i] ^ ((numbers[i] ^ candidates[i]) & misses[i]);
    }
  }

  /** Makes each candidate whose key differs {@link #UNSURE}. The last array is scratch space. */
  private void checkValues(HashTable table, Keys sought, int from, int rows, int[] matches) {
    int count = 0;
    for (int i = 0; i < rows; i++) {
      listed[count] = from + i;
      count += (int) (~candidates[i] >>> 63);
    }
    for (int i = 0; i < count; i++) {
      matches[listed[i]] = table.rowAt((int) candidates[listed[i] - from]);
    }
    if (table.keys instanceof ByteKeys stored) {
      fetched[0] = stored.touch(listed, count, matches);
      if (((ByteKeys) sought).allEqual(listed, count, stored, matches)) {
        return;
      }
    }
    for (int i = 0; i < count; i++) {
      if (!sought.sameValue(listed[i], table.keys, matches[listed[i]])) {
        candidates[listed[i] - from] = UNSURE;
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
}
