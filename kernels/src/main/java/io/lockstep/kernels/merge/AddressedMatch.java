package io.lockstep.kernels.merge;

import java.util.Arrays;

/**
 * Matches dense keys by addressing them. The left rows are written to a table at {@code key -
 * least}, and the right rows stream past it. Unlike the steps of a merge, no look-up waits for
 * another, and one table serves every lane that meets the same rows.
 */
final class AddressedMatch {
  private static final int MOST_SLOTS_PER_ROW = 32;

  private char[] table = new char[0];
  private long least;
  private int from;
  private int to;

  /** Takes left rows whose keys differ without overflow, unless they are too far apart. */
  boolean tryToLoad(long[] lefts, int from, int to, boolean repeats) {
    long range = lefts[to - 1] - lefts[from];
    if (to > Character.MAX_VALUE || range >= (long) MOST_SLOTS_PER_ROW * (to - from)) {
      return false;
    }
    this.least = lefts[from];
    this.from = from;
    this.to = to;
    if (table.length <= range) {
      table = new char[2 * (int) range + 1];
    }
    // An empty slot sends its keys to the spare place after the last row.
    Arrays.fill(table, 0, (int) range + 1, (char) to);
    if (repeats) {
      fillBackwards(table, (int) least, lefts, from, to);
    } else {
      fill(table, (int) least, lefts, from, to);
    }
    return true;
  }

  private static void fill(char[] table, int least, long[] lefts, int from, int to) {
    for (int left = from; left < to; left++) {
      table[(int) lefts[left] - least] = (char) left;
    }
  }

  /** So that the first row of a run stays. */
  private static void fillBackwards(char[] table, int least, long[] lefts, int from, int to) {
    for (int left = to - 1; left >= from; left--) {
      table[(int) lefts[left] - least] = (char) left;
    }
  }

  /**
   * Gives the first row of each left run the first row of the equal right run, or -1. The right
   * keys must lie within the left ones, and {@code first} must have a spare place after the last
   * row.
   */
  void match(long[] rights, int rightFrom, int rightTo, boolean repeats, int[] first) {
    Arrays.fill(first, from, to, -1);
    int quarter = repeats ? 0 : (rightTo - rightFrom) / 4;
    streamQuarters(table, (int) least, rights, rightFrom, quarter, first);
    streamBackwards(table, (int) least, rights, rightFrom + 4 * quarter, rightTo, first);
  }

  /** Four streams at once, which the processor fetches from memory faster than one. */
  private static void streamQuarters(
      char[] table, int least, long[] rights, int from, int quarter, int[] first) {
    for (int right = from; right < from + quarter; right++) {
      int a = table[(int) rights[right] - least];
      int b = table[(int) rights[right + quarter] - least];
      int c = table[(int) rights[right + 2 * quarter] - least];
      int d = table[(int) rights[right + 3 * quarter] - least];
      first[a] = right;
      first[b] = right + quarter;
      first[c] = right + 2 * quarter;
      first[d] = right + 3 * quarter;
    }
  }

  /** So that the first row of a run stays. */
  private static void streamBackwards(
      char[] table, int least, long[] rights, int from, int to, int[] first) {
    for (int right = to - 1; right >= from; right--) {
      first[table[(int) rights[right] - least]] = right;
    }
  }
}
