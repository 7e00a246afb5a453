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
    int[] cursors = {left, right, leftSecond, rightSecond, leftThird, rightThird};
    int[] ends = {leftSecond, rightSecond, leftThird, rightThird, leftTo, rightTo};
    for (int steps = safeSteps(cursors, ends); steps > 0; steps = safeSteps(cursors, ends)) {
      stepTogether(lefts, rights, first, cursors, steps);
    }
    for (int i = 0; i < cursors.length; i += 2) {
      mergeRest(lefts, cursors[i], ends[i], rights, cursors[i + 1], ends[i + 1], first);
    }
  }

  private static int safeSteps(int[] cursors, int[] ends) {
    int steps = Integer.MAX_VALUE;
    for (int i = 0; i < cursors.length; i++) {
      steps = Math.min(steps, ends[i] - cursors[i]);
    }
    return steps;
  }

  /**
   * Finishes one part's step before it starts the next, so that all six cursors keep a register.
   */
  private static void stepTogether(
      long[] lefts, long[] rights, int[] first, int[] cursors, int steps) {
    int lowLeft = cursors[0];
    int lowRight = cursors[1];
    int midLeft = cursors[2];
    int midRight = cursors[3];
    int highLeft = cursors[4];
    int highRight = cursors[5];
    for (; steps > 0; steps--) {
      long difference = rights[lowRight] - lefts[lowLeft];
      int leftBelow = (int) (-difference >> 63);
      first[lowLeft] = lowRight | leftBelow;
      lowLeft += 1 + (int) (difference >> 63);
      lowRight += 1 + leftBelow;

      difference = rights[midRight] - lefts[midLeft];
      leftBelow = (int) (-difference >> 63);
      first[midLeft] = midRight | leftBelow;
      midLeft += 1 + (int) (difference >> 63);
      midRight += 1 + leftBelow;

      difference = rights[highRight] - lefts[highLeft];
      leftBelow = (int) (-difference >> 63);
      first[highLeft] = highRight | leftBelow;
      highLeft += 1 + (int) (difference >> 63);
      highRight += 1 + leftBelow;
    }
    cursors[0] = lowLeft;
    cursors[1] = lowRight;
    cursors[2] = midLeft;
    cursors[3] = midRight;
    cursors[4] = highLeft;
    cursors[5] = highRight;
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
