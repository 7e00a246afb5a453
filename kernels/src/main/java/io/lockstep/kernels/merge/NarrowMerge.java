package io.lockstep.kernels.merge;

import java.util.Arrays;

/**
 * Merges keys whose differences cannot overflow, so that one subtraction decides each step and
 * equal keys move both sides at once. The first row of each left run gets the first row of the
 * equal right run, or -1. Later rows of a left run get anything.
 */
final class NarrowMerge {
  /** A mispredicted branch costs about as much as this many branchless steps. */
  private static final int STEPS_PER_MISS = 5;

  private static final int MISSES_ALLOWED = 8;

  private NarrowMerge() {}

  static boolean repeats(long[] keys, int from, int to) {
    for (int row = from + 1; row < to; row++) {
      if (keys[row - 1] == keys[row]) {
        return true;
      }
    }
    return false;
  }

  /**
   * Copies stretches of equal keys for as long as they are long, as they are between tables that
   * hold nearly the same keys, and merges the rest without branches.
   */
  static void match(
      long[] lefts, int from, int leftTo, long[] rights, int right, int rightTo, int[] first) {
    int left = from;
    for (int misses = -MISSES_ALLOWED; misses * STEPS_PER_MISS < left - from; misses++) {
      int offset = right - left;
      int end = Math.min(leftTo, rightTo - offset);
      while (left < end && lefts[left] == rights[left + offset]) {
        first[left] = left + offset;
        left++;
      }
      right = left + offset;
      if (left == end) {
        break;
      }
      int rightBelow = (int) ((rights[right] - lefts[left]) >>> 63);
      first[left] = -1;
      right += rightBelow;
      left += rightBelow ^ 1;
    }
    if (left < leftTo) {
      mergeThirds(lefts, left, leftTo, rights, right, rightTo, first);
    }
  }

  /** Each step of a merge waits for the one before, so three parts are merged side by side. */
  private static void mergeThirds(
      long[] lefts, int left, int leftTo, long[] rights, int right, int rightTo, int[] first) {
    int third = (leftTo - left) / 3;
    int leftSecond = BranchlessMerge.lowerBound(lefts, left, leftTo, lefts[left + third]);
    int leftThird = BranchlessMerge.lowerBound(lefts, leftSecond, leftTo, lefts[left + 2 * third]);
    int rightSecond = BranchlessMerge.lowerBound(rights, right, rightTo, lefts[leftSecond]);
    int rightThird = BranchlessMerge.lowerBound(rights, rightSecond, rightTo, lefts[leftThird]);
    int midLeft = leftSecond;
    int midRight = rightSecond;
    int highLeft = leftThird;
    int highRight = rightThird;
    while (true) {
      int steps =
          Math.min(
              Math.min(leftSecond - left, rightSecond - right),
              Math.min(
                  Math.min(leftThird - midLeft, rightThird - midRight),
                  Math.min(leftTo - highLeft, rightTo - highRight)));
      if (steps == 0) {
        break;
      }
      for (; steps > 0; steps--) {
        long low = rights[right] - lefts[left];
        long mid = rights[midRight] - lefts[midLeft];
        long high = rights[highRight] - lefts[highLeft];
        int lowLeftBelow = (int) (-low >> 63);
        first[left] = right | lowLeftBelow;
        left += 1 + (int) (low >> 63);
        right += 1 + lowLeftBelow;
        int midLeftBelow = (int) (-mid >> 63);
        first[midLeft] = midRight | midLeftBelow;
        midLeft += 1 + (int) (mid >> 63);
        midRight += 1 + midLeftBelow;
        int highLeftBelow = (int) (-high >> 63);
        first[highLeft] = highRight | highLeftBelow;
        highLeft += 1 + (int) (high >> 63);
        highRight += 1 + highLeftBelow;
      }
    }
    mergeRest(lefts, left, leftSecond, rights, right, rightSecond, first);
    mergeRest(lefts, midLeft, leftThird, rights, midRight, rightThird, first);
    mergeRest(lefts, highLeft, leftTo, rights, highRight, rightTo, first);
  }

  private static void mergeRest(
      long[] lefts, int left, int leftTo, long[] rights, int right, int rightTo, int[] first) {
    while (left < leftTo && right < rightTo) {
      long difference = rights[right] - lefts[left];
      int leftBelow = (int) (-difference >> 63);
      first[left] = right | leftBelow;
      left += 1 + (int) (difference >> 63);
      right += 1 + leftBelow;
    }
    Arrays.fill(first, left, leftTo, -1);
  }
}
