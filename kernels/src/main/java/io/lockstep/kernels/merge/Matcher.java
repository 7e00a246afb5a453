package io.lockstep.kernels.merge;

import io.lockstep.kernels.combine.Matches;
import io.lockstep.kernels.combine.Window;
import io.lockstep.kernels.keys.Buffers;
import io.lockstep.kernels.keys.ByteKeys;
import io.lockstep.kernels.keys.Keys;
import java.util.Arrays;

/**
 * Finds the matching runs in a window: first on longs that stand for the keys, then on the whole
 * keys where those longs cannot decide. It keeps only scratch space, which a chain's steps share.
 */
final class Matcher {
  /** With this many right rows to a left one, searching beats visiting them all. */
  private static final int GALLOP_RATIO = 24;

  private final DenseMatch dense = new DenseMatch();
  private final AddressedMatch addressed = new AddressedMatch();
  private long[] leftScratch = new long[0];
  private long[] rightScratch = new long[0];

  void match(Keys left, Keys right, Window window, boolean needsPlaces, Matches matches) {
    int leftFrom = window.leftFrom;
    int leftTo = window.leftTo;
    int rightFrom = window.rightFrom;
    int rightTo = window.rightTo;
    matches.first = Buffers.atLeast(matches.first, leftTo);
    matches.place = Buffers.atLeast(matches.place, leftTo);
    matches.longRuns = false;
    if (leftFrom == leftTo || rightFrom == rightTo) {
      Arrays.fill(matches.first, leftFrom, leftTo, -1);
      Arrays.fill(matches.place, leftFrom, leftTo, rightFrom);
      return;
    }
    if (left instanceof ByteKeys) {
      leftScratch = Buffers.atLeast(leftScratch, leftTo);
      rightScratch = Buffers.atLeast(rightScratch, rightTo);
    }
    int shared = sharedBytes(left, right, window);
    long[] lefts = left.prefixes(leftFrom, leftTo, shared, leftScratch);
    long[] rights = right.prefixes(rightFrom, rightTo, shared, rightScratch);
    boolean exact =
        left.prefixesDecide(leftFrom, leftTo) && right.prefixesDecide(rightFrom, rightTo);
    if ((rightTo - rightFrom) / GALLOP_RATIO > leftTo - leftFrom) {
      BranchlessMerge.gallop(lefts, rights, window, matches.place);
      BranchlessMerge.pickEqual(lefts, rights, window, matches);
    } else if (needsPlaces
        || !(dense.tryMatch(lefts, rights, window, matches.first)
            || addressed.tryMatch(lefts, rights, window, matches))) {
      BranchlessMerge.place(lefts, rights, window, matches.place);
      BranchlessMerge.pickEqual(lefts, rights, window, matches);
    }
    if (!exact) {
      breakTies(left, right, lefts, rights, window, matches);
    }
    if (matches.longRuns) {
      matches.runEnd = Buffers.atLeast(matches.runEnd, rightTo);
      findRunEnds(right, rights, exact, window, matches.runEnd);
    }
  }

  /** Both sides are sorted, so what their ends share, all their keys share. */
  private static int sharedBytes(Keys left, Keys right, Window window) {
    int inLeft = left.sharedBytes(window.leftFrom, left, window.leftTo - 1);
    int inRight = right.sharedBytes(window.rightFrom, right, window.rightTo - 1);
    int across = left.sharedBytes(window.leftFrom, right, window.rightFrom);
    return Math.min(across, Math.min(inLeft, inRight));
  }

  /** Never goes back on the right, so even a window of equal prefixes takes linear time. */
  private static void breakTies(
      Keys left, Keys right, long[] lefts, long[] rights, Window window, Matches matches) {
    int[] first = matches.first;
    int rightTo = window.rightTo;
    int candidate = window.rightFrom;
    for (int row = window.leftFrom; row < window.leftTo; row++) {
      if (first[row] < 0) {
        continue;
      }
      candidate = Math.max(candidate, first[row]);
      int order = 1;
      while (candidate < rightTo && rights[candidate] == lefts[row]) {
        order = right.compare(candidate, left, row);
        if (order >= 0) {
          break;
        }
        candidate++;
      }
      matches.place[row] = candidate;
      first[row] = order == 0 && !left.isNull(row) ? candidate : -1;
    }
  }

  private static void findRunEnds(
      Keys right, long[] rights, boolean exact, Window window, int[] runEnd) {
    int end = window.rightTo;
    runEnd[end - 1] = end;
    for (int row = end - 2; row >= window.rightFrom; row--) {
      int same = BranchlessMerge.equal(rights[row], rights[row + 1]);
      if (!exact && same != 0 && right.compare(row, right, row + 1) != 0) {
        same = 0;
      }
      end = row + 1 + ((end - row - 1) & -same);
      runEnd[row] = end;
    }
  }
}
