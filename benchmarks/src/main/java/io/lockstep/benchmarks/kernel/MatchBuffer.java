package io.lockstep.benchmarks.kernel;

/** Takes the K positions of each match, row after row, in a buffer that stays in the cache. */
final class MatchBuffer {
  private static final int CAPACITY = 4096;

  final int[] positions;
  int end;
  private final int lanes;
  private long flushed;

  MatchBuffer(int lanes) {
    this.lanes = lanes;
    this.positions = new int[CAPACITY + lanes];
  }

  /** Keeps the row at {@link #end} if {@code rows} is 1, and not if it is 0. */
  void advance(int rows) {
    end += lanes & -rows;
    if (end >= CAPACITY) {
      flushed += end;
      end = 0;
    }
  }

  long matches() {
    return (flushed + end) / lanes;
  }
}
