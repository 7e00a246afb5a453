package io.lockstep.kernels.merge;

import io.lockstep.kernels.combine.Window;
import java.util.Arrays;

/** Matches dense keys with one slot for each value: a look-up is then a single load. */
final class DenseMatch {
  private static final int SLOTS = 4096;
  private static final int MOST_SLOTS_PER_ROW = 12;

  private final int[] table = new int[SLOTS];

  /** Returns false, with the matches undefined, unless the right keys are dense and unique. */
  boolean tryMatch(long[] lefts, long[] rights, Window window, int[] first) {
    long most = rights[window.rightTo - 1];
    long slotsAllowed = (long) MOST_SLOTS_PER_ROW * (window.rightTo - window.rightFrom);
    if (most == Long.MAX_VALUE
        || Long.compareUnsigned(most - rights[window.rightFrom], slotsAllowed) > 0) {
      return false;
    }
    int left = window.leftFrom;
    for (int right = window.rightFrom, rightTo; right < window.rightTo; right = rightTo) {
      long least = rights[right];
      int slots = (int) Math.min(SLOTS, most - least + 1);
      rightTo =
          slots < SLOTS
              ? window.rightTo
              : BranchlessMerge.lowerBound(rights, right, window.rightTo, least + slots);
      Arrays.fill(table, 0, slots, -1);
      if (!fill(table, rights, right, rightTo)) {
        return false;
      }
      for (; left < window.leftTo && lefts[left] < least; left++) {
        first[left] = -1;
      }
      int leftTo = BranchlessMerge.lowerBound(lefts, left, window.leftTo, least + slots);
      probe(table, least, lefts, left, leftTo, first);
      left = leftTo;
    }
    Arrays.fill(first, left, window.leftTo, -1);
    return true;
  }

  private static boolean fill(int[] table, long[] rights, int from, int to) {
    long least = rights[from];
    int previous = -1;
    int repeats = 0;
    for (int row = from; row < to; row++) {
      int slot = (int) (rights[row] - least);
      table[slot] = row;
      repeats |= slot - previous - 1;
      previous = slot;
    }
    return repeats >= 0;
  }

  private static void probe(int[] table, long least, long[] lefts, int from, int to, int[] first) {
    for (int row = from; row < to; row++) {
      first[row] = table[(int) (lefts[row] - least)];
    }
  }
}
