package io.lockstep.kernels.merge;

import io.lockstep.kernels.combine.Matches;
import io.lockstep.kernels.combine.Window;
import io.lockstep.kernels.keys.Keys;
import io.lockstep.kernels.keys.LongKeys;

/**
 * The usual case: left keys that lie within half of the range of a long. What it learns about them
 * is kept for the next step, which often meets the same rows.
 */
final class NarrowMatch {
  private static final long UNVERSIONED = -1;

  private final AddressedMatch addressed = new AddressedMatch();

  private long[] loaded = new long[0];
  private long version = UNVERSIONED;
  private int from;
  private int to;
  private boolean dense;
  private boolean leftRepeats;

  /** Sets the first matches by prefix, unless the left ones are too far apart. */
  boolean tryToMatch(Keys left, long[] lefts, long[] rights, Window window, Matches matches) {
    if (lefts[window.leftTo - 1] - lefts[window.leftFrom] < 0) {
      return false;
    }
    load(lefts, left instanceof LongKeys longs ? longs.version() : UNVERSIONED, window);
    int rightTo = window.rightTo;
    int right = BranchlessMerge.gallop(rights, window.rightFrom, rightTo, lefts[from]);
    if (dense) {
      matches.longRuns = addressed.match(rights, right, rightTo, matches.first);
    } else {
      matches.longRuns = NarrowMerge.repeats(rights, right, rightTo);
      NarrowMerge.match(lefts, from, to, rights, right, rightTo, matches.first);
    }
    if (leftRepeats) {
      copyAlongRuns(lefts, from, to, matches.first);
    }
    return true;
  }

  private void load(long[] lefts, long newVersion, Window window) {
    boolean same = lefts == loaded && window.leftFrom == from && window.leftTo == to;
    if (!same || newVersion != version || version == UNVERSIONED) {
      loaded = lefts;
      version = newVersion;
      from = window.leftFrom;
      to = window.leftTo;
      leftRepeats = NarrowMerge.repeats(lefts, from, to);
      dense = addressed.tryToLoad(lefts, from, to);
    }
  }

  private static void copyAlongRuns(long[] lefts, int from, int to, int[] first) {
    int match = first[from];
    for (int row = from + 1; row < to; row++) {
      int startsRun = (int) ((lefts[row - 1] - lefts[row]) >> 63);
      match ^= (match ^ first[row]) & startsRun;
      first[row] = match;
    }
  }
}
