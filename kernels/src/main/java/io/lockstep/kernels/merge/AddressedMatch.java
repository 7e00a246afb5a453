package io.lockstep.kernels.merge;

import io.lockstep.kernels.combine.Matches;
import io.lockstep.kernels.combine.Window;
import java.util.Arrays;

/**
 * Matches evenly spread keys by addressing them. A block of right rows is written to a small table
 * at {@code (key - least) >>> shift}, and each left key looks there. Unlike the steps of a merge,
 * no look-up waits for another. The table is never cleared: a stale entry only points to a row
 * whose key differs.
 */
final class AddressedMatch {
  private static final int TABLE_BITS = 13;
  private static final int BLOCK_ROWS = 256;
  private static final int WINDOWS_TO_REST = 16;

  /** A row of the block, with the sign bit set if later rows share its slot. */
  private final short[] table = new short[1 << TABLE_BITS];

  private final long[] block = new long[BLOCK_ROWS];

  private int resting;
  private boolean longRuns;

  /** Returns false, with the matches undefined, if the keys are too clustered. */
  boolean tryMatch(long[] lefts, long[] rights, Window window, Matches matches) {
    if (resting > 0) {
      resting--;
      return false;
    }
    longRuns = false;
    int left = window.leftFrom;
    for (int right = window.rightFrom; right < window.rightTo; right += BLOCK_ROWS) {
      int count = Math.min(BLOCK_ROWS, window.rightTo - right);
      long most = rights[right + count - 1];
      int leftTo =
          most == Long.MAX_VALUE
              ? window.leftTo
              : BranchlessMerge.lowerBound(lefts, left, window.leftTo, most + 1);
      longRuns |= right + count < window.rightTo && rights[right + count] == most;
      if (left < leftTo && !matchBlock(lefts, left, leftTo, rights, right, count, matches.first)) {
        resting = WINDOWS_TO_REST;
        return false;
      }
      left = leftTo;
    }
    Arrays.fill(matches.first, left, window.leftTo, -1);
    matches.longRuns = longRuns;
    return true;
  }

  private boolean matchBlock(
      long[] lefts, int from, int to, long[] rights, int base, int count, int[] first) {
    long least = rights[base];
    for (; from < to && lefts[from] < least; from++) {
      first[from] = -1;
    }
    long range = rights[base + count - 1] - least;
    int shift = Math.max(0, Long.SIZE - Long.numberOfLeadingZeros(range) - TABLE_BITS);
    System.arraycopy(rights, base, block, 0, count);
    Arrays.fill(block, count, block.length, block[count - 1]);
    fill(table, block, count, shift);
    int steps = count + to - from;
    for (int left = probe(table, block, lefts, from, to, shift, base, first);
        left < to;
        left = probe(table, block, lefts, left + 1, to, shift, base, first)) {
      long key = lefts[left];
      int row = table[(int) ((key - least) >>> shift)] & (BLOCK_ROWS - 1);
      for (; row < count - 1 && block[row] < key; row++) {
        steps--;
      }
      if (steps < 0) {
        return false;
      }
      longRuns |= row < count - 1 && block[row + 1] == key;
      first[left] = (base + row) | (BranchlessMerge.equal(block[row], key) - 1);
    }
    return true;
  }

  private static void fill(short[] table, long[] block, int count, int shift) {
    long least = block[0];
    int previous = -1;
    for (int row = 0; row < count; row++) {
      int slot = (int) ((block[row] - least) >>> shift);
      if (slot == previous) {
        table[slot] |= Short.MIN_VALUE;
      } else {
        table[slot] = (short) row;
      }
      previous = slot;
    }
  }

  /** Returns the first left row that meets a shared slot, or {@code to}. */
  private static int probe(
      short[] table,
      long[] block,
      long[] lefts,
      int from,
      int to,
      int shift,
      int base,
      int[] first) {
    long least = block[0];
    for (int left = from; left < to; left++) {
      long key = lefts[left];
      int row = table[(int) ((key - least) >>> shift)];
      if (row < 0) {
        return left;
      }
      long difference = block[row] ^ key;
      first[left] = (base + row) | (int) ((difference | -difference) >> 63);
    }
    return to;
  }
}
