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
  boolean tryToLoad(long[] lefts, int from, int to) {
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
    fill(table, (int) least, lefts, from, to);
    return true;
  }

  /** Backwards, so that the first row of a run stays; and four loads ahead of their stores. */
  private static void fill(char[] table, int least, long[] lefts, int from, int to) {
    int left = to - 1;
    for (; left >= from + 3; left -= 4) {
      int a = (int) lefts[left] - least;
      int b = (int) lefts[left - 1] - least;
      int c = (int) lefts[left - 2] - least;
      int d = (int) lefts[left - 3] - least;
      table[a] = (char) left;
      table[b] = (char) (left - 1);
      table[c] = (char) (left - 2);
      table[d] = (char) (left - 3);
    }
    for (; left >= from; left--) {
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
    int half = repeats ? 0 : (rightTo - rightFrom) / 2;
    streamHalves(table, (int) least, rights, rightFrom, half, first);
    streamBackwards(table, (int) least, rights, rightFrom + 2 * half, rightTo, first);
  }

  /** Two streams at once, which the processor fetches from memory faster than one. */
  private static void streamHalves(
      char[] table, int least, long[] rights, int from, int half, int[] first) {
    for (int right = from; right < from + half; right++) {
      int low = table[(int) rights[right] - least];
      int high = table[(int) rights[right + half] - least];
      first[low] = right;
      first[high] = right + half;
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
