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

  /** Backwards, so that the first row of a run stays; and four at a time, as below. */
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
   *
   * @return whether a right key repeats
   */
  boolean match(long[] rights, int rightFrom, int rightTo, int[] first) {
    Arrays.fill(first, from, to, -1);
    return stream(table, (int) least, rights, rightFrom, rightTo, first, to);
  }

  /**
   * Stores each four rows only once the next four are read. Where the processor may not guess that
   * a load is clear of earlier stores, as in most virtual machines, each load waits for their
   * addresses.
   */
  private static boolean stream(
      char[] table, int least, long[] rights, int from, int to, int[] first, int spare) {
    int right = from;
    int leftA = spare;
    int leftB = spare;
    int leftC = spare;
    int leftD = spare;
    for (; right < to - 4; right += 4) {
      long a = rights[right];
      long b = rights[right + 1];
      long c = rights[right + 2];
      long d = rights[right + 3];
      if (a == b || b == c || c == d || d == rights[right + 4]) {
        break;
      }
      int nextA = table[(int) a - least];
      int nextB = table[(int) b - least];
      int nextC = table[(int) c - least];
      int nextD = table[(int) d - least];
      first[leftA] = right - 4;
      first[leftB] = right - 3;
      first[leftC] = right - 2;
      first[leftD] = right - 1;
      leftA = nextA;
      leftB = nextB;
      leftC = nextC;
      leftD = nextD;
    }
    first[leftA] = right - 4;
    first[leftB] = right - 3;
    first[leftC] = right - 2;
    first[leftD] = right - 1;
    // Backwards, so that the first row of a run stays.
    for (int row = to - 1; row >= right; row--) {
      first[table[(int) rights[row] - least]] = row;
    }
    return NarrowMerge.repeats(rights, right, to);
  }
}
