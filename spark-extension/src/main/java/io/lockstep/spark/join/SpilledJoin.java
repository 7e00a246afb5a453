package io.lockstep.spark.join;

import io.lockstep.kernels.keys.Buffers;
import io.lockstep.spark.columns.Batch;
import io.lockstep.spark.columns.BatchSource;
import io.lockstep.spark.columns.BlockSplitter;
import io.lockstep.spark.columns.KeyedBatch;
import java.util.Deque;
import java.util.List;
import java.util.stream.IntStream;

/**
 * Runs a chain whose hash tables were refused their memory, by slicing every lane on a hash of the
 * key. A turn that hashing cannot shrink, as a single key fills it, is sorted and merged, which
 * needs no lane in memory.
 */
final class SpilledJoin extends TurnJoin {
  private static final int SLICES = 64;
  private static final int MOST_DEPTH = 4;

  private final BuildSide refused;
  private final int depth;

  /** The lanes' sources give the rows that the build side has not read. */
  SpilledJoin(Wiring wiring, List<Input> lanes, BuildSide refused, int depth) {
    super(wiring, lanes, Math.max(refused.bytes(), wiring.workspace().limits().batchBytes()) / 2);
    this.refused = refused;
    this.depth = depth;
  }

  @Override
  void fileLanes() {
    // The rows in memory go first, to make room.
    Deque<Batch> loaded = refused.unload();
    for (int lane = 1; !loaded.isEmpty(); lane++) {
      split(lane, loaded.remove().asSource(wiring.workspace().limits()));
    }
    refused.close();
    for (int lane = 0; lane < lanes.size(); lane++) {
      split(lane, lanes.get(lane).source());
    }
  }

  private void split(int lane, BatchSource rows) {
    file(
        lane,
        new BlockSplitter(rows, new ByKey(lanes.get(lane).newBatch()), wiring.workspace()),
        Long.MAX_VALUE);
  }

  @Override
  JoinedRows openTurn(List<BatchSource> rows, long bytes) {
    List<Input> inputs =
        IntStream.range(0, lanes.size())
            .mapToObj(lane -> lanes.get(lane).withSource(rows.get(lane)))
            .toList();
    boolean stuck = bytes > roomBytes && bytes > buildBytes() / 2;
    return stuck || depth == MOST_DEPTH
        ? new MergeJoin(wiring, inputs)
        : new HashJoin(wiring, inputs, depth + 1);
  }

  /** Each depth has its own seed, and none is that of the tables or of Spark's shuffle. */
  private final class ByKey implements BlockSplitter.Router {
    private final KeyedBatch buffer;
    private long[] hashes = new long[0];

    ByKey(KeyedBatch buffer) {
      this.buffer = buffer;
    }

    @Override
    public int slices() {
      return SLICES;
    }

    @Override
    public Batch refill() {
      buffer.clear();
      return buffer.rows();
    }

    @Override
    public void route(int[] slices) {
      buffer.index();
      hashes = Buffers.atLeast(hashes, buffer.size());
      buffer.keys().hash(0, buffer.size(), (depth + 1) * 0x9E3779B97F4A7C15L, hashes);
      for (int row = 0; row < buffer.size(); row++) {
        slices[row] = (int) (((hashes[row] >>> Integer.SIZE) * SLICES) >>> Integer.SIZE);
      }
    }
  }
}
