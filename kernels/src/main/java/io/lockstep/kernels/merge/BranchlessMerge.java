package io.lockstep.kernels.merge;

import io.lockstep.kernels.combine.Matches;
import io.lockstep.kernels.combine.Window;

/**
 * Places each left key among the right ones, for any distribution of keys. Both sides are sorted
 * and not empty. Comparisons are arithmetic, so no branch depends on how the keys interleave.
 */
final class BranchlessMerge {
  private BranchlessMerge() {}

  /** 1 if {@code a < b}, else 0, even where the difference overflows. */
  static int below(long a, long b) {
    long difference = a - b;
    return (int) ((difference ^ ((a ^ b) & (difference ^ a))) >>> 63);
  }

  /** 1 if {@code a == b}, else 0. */
  static int equal(long a, long b) {
    long difference = a ^ b;
    return (int) (((difference - 1) & ~difference) >>> 63);
  }

  /**
   * Sets each left row's place: the first right row that is not below it. Each step of a merge
   * waits for the one before, so the two halves of the window are merged side by side.
   */
  static void place(long[] lefts, long[] rights, Window window, int[] place) {
    int leftTo = window.leftTo;
    int rightTo = window.rightTo;
    int leftMiddle = (window.leftFrom + leftTo) >>> 1;
    int rightMiddle = lowerBound(rights, window.rightFrom, rightTo, lefts[leftMiddle]);
    int lowLeft = window.leftFrom;
    int lowRight = window.rightFrom;
    int highLeft = leftMiddle;
    int highRight = rightMiddle;
    while (lowLeft < leftMiddle
        && lowRight < rightMiddle
        && highLeft < leftTo
        && highRight < rightTo) {
      place[lowLeft] = lowRight;
      place[highLeft] = highRight;
      int lowStep = below(rights[lowRight], lefts[lowLeft]);
      int highStep = below(rights[highRight], lefts[highLeft]);
      lowRight += lowStep;
      lowLeft += lowStep ^ 1;
      highRight += highStep;
      highLeft += highStep ^ 1;
    }
    placeRest(lefts, lowLeft, leftMiddle, rights, lowRight, rightMiddle, place);
    placeRest(lefts, highLeft, leftTo, rights, highRight, rightTo, place);
  }

  private static void placeRest(
      long[] lefts, int left, int leftTo, long[] rights, int right, int rightTo, int[] place) {
    while (left < leftTo && right < rightTo) {
      place[left] = right;
      int step = below(rights[right], lefts[left]);
      right += step;
      left += step ^ 1;
    }
    for (; left < leftTo; left++) {
      place[left] = rightTo;
    }
  }

  /** Like {@link #place}, for a left side that is far smaller. */
  static void gallop(long[] lefts, long[] rights, Window window, int[] place) {
    int right = window.rightFrom;
    for (int left = window.leftFrom; left < window.leftTo; left++) {
      right = gallop(rights, right, window.rightTo, lefts[left]);
      place[left] = right;
    }
  }

  /** Like {@link #lowerBound}, at a cost that follows the distance to the answer. */
  static int gallop(long[] values, int from, int to, long key) {
    int reach = 1;
    while (reach <= to - from && values[from + reach - 1] < key) {
      from += reach;
      reach *= 2;
    }
    return lowerBound(values, from, Math.min(to, from + reach - 1), key);
  }

  /** Turns places into first matches. */
  static void pickEqual(long[] lefts, long[] rights, Window window, Matches matches) {
    int[] place = matches.place;
    int[] first = matches.first;
    int last = window.rightTo - 1;
    int longRuns = 0;
    for (int left = window.leftFrom; left < window.leftTo; left++) {
      int right = Math.min(place[left], last);
      first[left] = right | (equal(rights[right], lefts[left]) - 1);
      longRuns |= equal(rights[Math.min(right + 1, last)], lefts[left]) & ((right - last) >>> 31);
    }
    matches.longRuns = longRuns != 0;
  }

  /** The first index in {@code [from, to)} whose value is not below the key, or {@code to}. */
  static int lowerBound(long[] values, int from, int to, long key) {
    for (int count = to - from; count > 0; count >>>= 1) {
      from += ((count + 1) >>> 1) & -below(values[from + ((count - 1) >>> 1)], key);
    }
    return from;
  }
}
