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
    long current = last != null && last.compare(0, keys, from) == 0 ? run + 1 : 1;
    long longest = Math.max(longestRun, current);
    if (keys.strictlyAscend(from, to) && !keys.anyNull(from, to)) {
      current = to - from > 1 ? 1 : current;
    } else {
      for (int row = from + 1; row < to; row++) {
        int order = keys.compare(row - 1, keys, row);
        if (order > 0) {
          return false;
        }
        current = (current & ~(long) (order >> 31)) + 1;
        longest = Math.max(longest, current);
      }
    }
    run = current;
    longestRun = longest;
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
