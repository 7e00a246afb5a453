package io.lockstep.benchmarks.kernel;

/** The branchless K-way join of unique keys that steps over all lanes for each key. */
final class StepJoin {
  private StepJoin() {}

  static void run(long[][] lanes, MatchBuffer out) {
    int count = lanes.length;
    int[] cursors = new int[count];
    long[] heads = new long[count];
    int[] positions = out.positions;
    for (int steps = safeSteps(lanes, cursors); steps > 0; steps = safeSteps(lanes, cursors)) {
      for (; steps > 0; steps--) {
        long least = Long.MAX_VALUE;
        for (int lane = 0; lane < count; lane++) {
          heads[lane] = lanes[lane][cursors[lane]];
          least = Math.min(least, heads[lane]);
        }
        int allEqual = 1;
        int end = out.end;
        for (int lane = 0; lane < count; lane++) {
          long difference = heads[lane] ^ least;
          int isLeast = (int) (((difference - 1) & ~difference) >>> 63);
          positions[end + lane] = cursors[lane];
          cursors[lane] += isLeast;
          allEqual &= isLeast;
        }
        out.advance(allEqual);
      }
    }
  }

  /** How many steps can be taken before any lane may end. */
  private static int safeSteps(long[][] lanes, int[] cursors) {
    int steps = Integer.MAX_VALUE;
    for (int lane = 0; lane < lanes.length; lane++) {
      steps = Math.min(steps, lanes[lane].length - cursors[lane]);
    }
    return steps;
  }
}
