package io.lockstep.kernels.merge;

import io.lockstep.kernels.combine.Matches;
import io.lockstep.kernels.combine.Window;
import io.lockstep.kernels.keys.Apart;
import io.lockstep.kernels.keys.Buffers;
import io.lockstep.kernels.keys.ByteKeys;
import io.lockstep.kernels.keys.Keys;
import io.lockstep.kernels.keys.LongKeys;
import java.util.Arrays;

/**
 * Finds the matching runs in a window: first on longs that stand for the keys, then on the whole
 * keys where those longs cannot decide. It keeps only scratch space, which a chain's steps share.
 */
final class Matcher {
  /** With this many right rows to a left one, searching beats visiting them all. */
  private static final int GALLOP_RATIO = 24;

  private static final int KEYS_PER_LINE = 8;

  private final NarrowMatch narrow = new NarrowMatch();
  private long[] leftScratch = new long[0];
  private long[] rightScratch = new long[0];
  private int[] matchedRows = new int[0];

  /** Also moves the window's right end down to the end of the last left key's run. */
  void match(Keys left, Keys right, Window window, boolean needsPlaces, Matches matches) {
    matches.first = Buffers.atLeast(matches.first, window.leftTo + 1);
    matches.longRuns = false;
    if (window.leftFrom == window.leftTo) {
      return;
    }
    window.rightTo = Apart.get(() -> rightEnd(left, right, window));
    if (window.rightFrom == window.rightTo) {
      Arrays.fill(matches.first, window.leftFrom, window.leftTo, -1);
      Arrays.fill(matches.reservePlaces(window), window.leftFrom, window.leftTo, window.rightFrom);
      return;
    }
    if (left instanceof ByteKeys) {
      leftScratch = Buffers.atLeast(leftScratch, window.leftTo);
      rightScratch = Buffers.atLeast(rightScratch, window.rightTo);
    }
    int shared = sharedBytes(left, right, window);
    long[] lefts = left.prefixes(window.leftFrom, window.leftTo, shared, leftScratch);
    long[] rights = right.prefixes(window.rightFrom, window.rightTo, shared, rightScratch);
    if (window.rightTo - window.rightFrom > GALLOP_RATIO * (window.leftTo - window.leftFrom)) {
      BranchlessMerge.gallop(lefts, rights, window, matches.reservePlaces(window));
      BranchlessMerge.pickEqual(lefts, rights, window, matches);
    } else if (needsPlaces
        || !Apart.get(() -> narrow.tryToMatch(left, lefts, right, rights, window, matches))) {
      BranchlessMerge.place(lefts, rights, window, matches.reservePlaces(window));
      BranchlessMerge.pickEqual(lefts, rights, window, matches);
    }
    int width = left.width(window.leftFrom, window.leftTo);
    boolean exact =
        Keys.prefixesDecide(width, shared)
            && width == right.width(window.rightFrom, window.rightTo);
    if (!exact && !Apart.get(() -> prefixesWereRight(left, right, window, matches.first))) {
      matches.reservePlaces(window);
      breakTies(left, right, lefts, rights, window, matches);
    }
    findRunEnds(right, rights, exact, window, matches);
  }

  /** Lanes are often about as dense as each other, and a search from that guess stays nearby. */
  private static int rightEnd(Keys left, Keys right, Window window) {
    int last = window.leftTo - 1;
    int rows = last - window.leftFrom;
    int from = window.rightFrom;
    int guess = from + rows - rows / 64;
    if (guess + rows / 32 < window.rightTo
        && left instanceof LongKeys lefts
        && right instanceof LongKeys rights) {
      // One key of each cache line around the guess, so that their misses overlap.
      long key = lefts.values()[last];
      int below = 0;
      for (int row = guess; row <= guess + rows / 32; row += KEYS_PER_LINE) {
        below += BranchlessMerge.below(rights.values()[row], key);
      }
      from = below > 0 ? guess + KEYS_PER_LINE * (below - 1) : from;
    } else if (guess < window.rightTo && right.compare(guess, left, last) <= 0) {
      from = guess;
    }
    return right.upperBound(from, window.rightTo, left, last);
  }

  /** Both sides are sorted, so what their ends share, all their keys share. */
  private static int sharedBytes(Keys left, Keys right, Window window) {
    int inLeft = left.sharedBytes(window.leftFrom, left, window.leftTo - 1);
    int inRight = right.sharedBytes(window.rightFrom, right, window.rightTo - 1);
    int across = left.sharedBytes(window.leftFrom, right, window.rightFrom);
    return Math.min(across, Math.min(inLeft, inRight));
  }

  /** They nearly always are, and finding that out takes no branch on whether a row has matched. */
  private boolean prefixesWereRight(Keys left, Keys right, Window window, int[] first) {
    if (!(left instanceof ByteKeys bytes)
        || left.anyNull(window.leftFrom, window.leftTo)
        || right.anyNull(window.rightFrom, window.rightTo)) {
      return false;
    }
    int[] rows = Buffers.atLeast(matchedRows, window.leftTo);
    matchedRows = rows;
    int count = 0;
    for (int row = window.leftFrom; row < window.leftTo; row++) {
      rows[count] = row;
      count += ~first[row] >>> 31;
    }
    return bytes.allEqual(rows, count, (ByteKeys) right, first);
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
      Keys right, long[] rights, boolean exact, Window window, Matches matches) {
    if (!matches.longRuns) {
      return;
    }
    matches.runEnd = Buffers.atLeast(matches.runEnd, window.rightTo);
    int[] runEnd = matches.runEnd;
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
