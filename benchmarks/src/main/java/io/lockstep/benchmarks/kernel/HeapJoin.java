package io.lockstep.benchmarks.kernel;

/** The textbook K-way join of unique keys: the lanes' heads in a binary heap. */
final class HeapJoin {
  private final long[][] lanes;
  private final int[] cursors;
  private final long[] heapKeys;
  private final int[] heapLanes;

  HeapJoin(long[][] lanes) {
    this.lanes = lanes;
    this.cursors = new int[lanes.length];
    this.heapKeys = new long[lanes.length];
    this.heapLanes = new int[lanes.length];
  }

  void run(MatchBuffer out) {
    int count = lanes.length;
    for (int lane = count - 1; lane >= 0; lane--) {
      siftDown(lane, lanes[lane][0], lane);
    }
    while (true) {
      long key = heapKeys[0];
      int holders = 0;
      boolean ended = false;
      do {
        int lane = heapLanes[0];
        int next = ++cursors[lane];
        boolean last = next == lanes[lane].length;
        ended |= last;
        siftDown(0, last ? Long.MAX_VALUE : lanes[lane][next], lane);
      } while (++holders < count && heapKeys[0] == key);
      if (holders == count) {
        for (int lane = 0; lane < count; lane++) {
          out.positions[out.end + lane] = cursors[lane] - 1;
        }
        out.advance(1);
      }
      if (ended) {
        return;
      }
    }
  }

  private void siftDown(int slot, long key, int lane) {
    for (int child = 2 * slot + 1; child < heapKeys.length; child = 2 * slot + 1) {
      if (child + 1 < heapKeys.length && heapKeys[child + 1] < heapKeys[child]) {
        child++;
      }
      if (heapKeys[child] >= key) {
        break;
      }
      heapKeys[slot] = heapKeys[child];
      heapLanes[slot] = heapLanes[child];
      slot = child;
    }
    heapKeys[slot] = key;
    heapLanes[slot] = lane;
  }
}
