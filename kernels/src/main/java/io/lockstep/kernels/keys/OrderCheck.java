package io.lockstep.kernels.keys;

import org.jspecify.annotations.Nullable;

/** Checks that a stream of keys ascends, range after range, and measures its runs. */
public final class OrderCheck {
  private final int[] lastRow = new int[1];
  private @Nullable Keys last;
  private long run;
  private long longestRun;

  /** Whether the smallest key of the range is at or above every key that has been accepted. */
  public boolean follows(Keys keys, int row) {
    return last == null || last.compare(0, keys, row) <= 0;
  }

  /** Takes the next rows of the stream if they keep it in order, and says whether they did. */
  public boolean accept(Keys keys, int from, int to) {
    if (from == to) {
      return true;
    }
    if (!follows(keys, from)) {
      return false;
    }
    int longest = keys.longestRun(from, to);
    if (longest == 0) {
      return false;
    }
    long carried = last != null && last.compare(0, keys, from) == 0 ? run : 0;
    int firstEnd = keys.upperBound(from, to, keys, from);
    longestRun = Math.max(longestRun, Math.max(longest, carried + firstEnd - from));
    run =
        firstEnd == to ? carried + to - from : to - keys.lowerBound(to - longest, to, keys, to - 1);
    remember(keys, to - 1);
    return true;
  }

  public long longestRun() {
    return longestRun;
  }

  private void remember(Keys keys, int row) {
    if (last == null) {
      last = keys.newBuffer();
    }
    lastRow[0] = row;
    last.interleave(keys, lastRow, keys, lastRow, 1);
  }
}
