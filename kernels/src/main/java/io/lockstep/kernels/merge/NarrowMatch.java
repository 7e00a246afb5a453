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
  boolean tryToMatch(
      Keys left, long[] lefts, Keys right, long[] rights, Window window, Matches matches) {
    if (lefts[window.leftTo - 1] - lefts[window.leftFrom] < 0) {
      return false;
    }
    load(left, lefts, window);
    int rightTo = window.rightTo;
    int rightFrom = BranchlessMerge.gallop(rights, window.rightFrom, rightTo, lefts[from]);
    if (dense) {
      matches.longRuns = repeats(right, rights, rightFrom, rightTo);
      addressed.match(rights, rightFrom, rightTo, matches.longRuns, matches.first);
    } else {
      // Even where none can repeat, this pass pays: it fetches the keys in the order of their
      // addresses.
      matches.longRuns = NarrowMerge.repeats(rights, rightFrom, rightTo);
      NarrowMerge.match(lefts, from, to, rights, rightFrom, rightTo, matches.first);
    }
    if (leftRepeats) {
      copyAlongRuns(lefts, from, to, matches.first);
    }
    return true;
  }

  private static boolean repeats(Keys keys, long[] prefixes, int from, int to) {
    return !(keys instanceof LongKeys longs && longs.areDistinct())
        && NarrowMerge.repeats(prefixes, from, to);
  }

  @SuppressWarnings("ReferenceEquality")
  private void load(Keys left, long[] lefts, Window window) {
    long newVersion = left instanceof LongKeys longs ? longs.version() : UNVERSIONED;
    boolean same = lefts == loaded && window.leftFrom == from && window.leftTo == to;
    if (!same || newVersion != version || version == UNVERSIONED) {
      loaded = lefts;
      version = newVersion;
      from = window.leftFrom;
      to = window.leftTo;
      leftRepeats = repeats(left, lefts, from, to);
      dense = addressed.tryToLoad(lefts, from, to, leftRepeats);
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
