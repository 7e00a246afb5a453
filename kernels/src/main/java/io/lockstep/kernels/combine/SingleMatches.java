package io.lockstep.kernels.combine;

/**
 * Turns a window into positions where each left row has at most one match, and no right row is kept
 * alone.
 */
record SingleMatches(JoinKind kind, Window window, Matches matches) {
  private static final int SAMPLE_STRIDE = 61;

  /** Judged from a sample, since either answer gives the right rows. */
  boolean overAThirdMatch() {
    int balance = 0;
    for (int row = window.leftFrom; row < window.leftTo; row += SAMPLE_STRIDE) {
      balance += 2 - 3 * (matches.first[row] >>> 31);
    }
    return balance > 0;
  }

  int keepAll(Positions left, Positions right) {
    int[] first = matches.first;
    int from = window.leftFrom;
    int count = window.leftTo - from;
    left.setRange(from, count);
    if (from == 0 && kind != JoinKind.EXISTENCE) {
      right.share(first, kind == JoinKind.LEFT);
      return count;
    }
    int[] out = right.write(count, kind == JoinKind.LEFT);
    if (kind != JoinKind.EXISTENCE) {
      System.arraycopy(first, from, out, 0, count);
    } else {
      for (int i = 0; i < count; i++) {
        out[i] = ~first[from + i] >>> 31;
      }
    }
    return count;
  }

  int keepSome(Positions left, Positions right) {
    int[] first = matches.first;
    int from = window.leftFrom;
    int rows = window.leftTo - from;
    int[] kept = left.write(rows, false);
    int count = select(first, from, from + rows, kind == JoinKind.ANTI ? 0 : 1, kept);
    int[] out = right.write(count, false);
    for (int i = 0; i < count; i++) {
      out[i] = first[kept[i]];
    }
    if (count == rows) {
      left.setRange(from, count);
    }
    return count;
  }

  /**
   * Always writes the row, and moves the output cursor by whether it is kept. It reads four rows
   * ahead of their stores, whose addresses would otherwise hold each load up.
   */
  static int select(int[] first, int from, int to, int keepsMatched, int[] kept) {
    int count = 0;
    int row = from;
    for (; row < to - 3; row += 4) {
      int afterA = count + ((first[row] >>> 31) ^ keepsMatched);
      int afterB = afterA + ((first[row + 1] >>> 31) ^ keepsMatched);
      int afterC = afterB + ((first[row + 2] >>> 31) ^ keepsMatched);
      int afterD = afterC + ((first[row + 3] >>> 31) ^ keepsMatched);
      kept[count] = row;
      kept[afterA] = row + 1;
      kept[afterB] = row + 2;
      kept[afterC] = row + 3;
      count = afterD;
    }
    for (; row < to; row++) {
      kept[count] = row;
      count += (first[row] >>> 31) ^ keepsMatched;
    }
    return count;
  }
}
