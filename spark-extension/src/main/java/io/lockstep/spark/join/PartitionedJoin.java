package io.lockstep.spark.join;

import io.lockstep.kernels.keys.Buffers;
import io.lockstep.spark.columns.Batch;
import io.lockstep.spark.columns.BatchSource;
import io.lockstep.spark.columns.BlockSplitter;
import io.lockstep.spark.columns.BlockStore;
import io.lockstep.spark.columns.Column;
import io.lockstep.spark.columns.KeyedBatch;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Objects;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * Runs a chain whose hash tables do not fit in memory. Every lane is split by a hash of the key
 * into blocks that can spill, and the partitions are joined in turn. One that hashing cannot split,
 * as a single key fills it, is sorted and merged, which needs no lane in memory.
 */
final class PartitionedJoin implements JoinedRows {
  private static final int PARTITIONS = 32;
  private static final int MOST_DEPTH = 4;

  private final Wiring wiring;
  private final List<Input> lanes;
  private final int depth;
  private final BlockStore store;

  /** Tables up to this size are likely to get their memory. */
  private final long roomBytes;

  /** By lane and partition: its blocks in the store. */
  private final IntStream.Builder[][] blocks;

  /** By partition: what its tables would take. */
  private final long[] buildBytes = new long[PARTITIONS];

  private int next;
  private @Nullable JoinedRows turn;

  /** Each lane's rows must be added before the first batch is asked for. */
  PartitionedJoin(Wiring wiring, List<Input> lanes, int depth, long refusedBytes) {
    this.wiring = wiring;
    this.lanes = lanes;
    this.depth = depth;
    this.store = new BlockStore(wiring.workspace());
    this.roomBytes = Math.max(refusedBytes, wiring.workspace().limits().batchBytes()) / 2;
    this.blocks = new IntStream.Builder[lanes.size()][PARTITIONS];
    for (IntStream.Builder[] ofLane : blocks) {
      Arrays.setAll(ofLane, partition -> IntStream.builder());
    }
  }

  void add(int lane, BatchSource rows) {
    BlockSplitter splitter =
        new BlockSplitter(rows, new ByKey(lanes.get(lane).newBatch()), wiring.workspace());
    while (splitter.next()) {
      blocks[lane][splitter.partition()].add(store.size());
      store.add(splitter.block());
      int count = splitter.rows().size();
      buildBytes[splitter.partition()] +=
          lane == 0 ? 0 : BuildSide.bytesFor(count, splitter.rows().bytes(0, count));
    }
  }

  @Override
  public int next() {
    int count = turn == null ? 0 : turn.next();
    while (count == 0 && next < PARTITIONS) {
      endTurn();
      turn = nextTurn();
      count = turn.next();
    }
    return count;
  }

  /** Takes as many partitions together as fit, and at least one. */
  private JoinedRows nextTurn() {
    int from = next;
    long bytes = buildBytes[next++];
    while (next < PARTITIONS && bytes + buildBytes[next] <= roomBytes) {
      bytes += buildBytes[next++];
    }
    List<Input> inputs = new ArrayList<>();
    for (int lane = 0; lane < lanes.size(); lane++) {
      IntStream indexes =
          Arrays.stream(blocks[lane], from, next).flatMapToInt(IntStream.Builder::build);
      inputs.add(lanes.get(lane).withSource(store.source(indexes.sorted())));
    }
    boolean stuck = bytes > roomBytes && bytes > Arrays.stream(buildBytes).sum() / 2;
    return stuck || depth == MOST_DEPTH
        ? new MergeJoin(wiring, inputs)
        : new HashJoin(wiring, inputs, depth + 1);
  }

  private void endTurn() {
    if (turn != null) {
      turn.close();
      turn = null;
    }
  }

  @Override
  public Column[] columns() {
    return Objects.requireNonNull(turn).columns();
  }

  @Override
  public void close() {
    next = PARTITIONS;
    endTurn();
    store.close();
  }

  /** Each depth has its own seed, and none is that of the tables or of Spark's shuffle. */
  private final class ByKey implements BlockSplitter.Router {
    private final KeyedBatch buffer;
    private long[] hashes = new long[0];

    ByKey(KeyedBatch buffer) {
      this.buffer = buffer;
    }

    @Override
    public int partitions() {
      return PARTITIONS;
    }

    @Override
    public Batch refill() {
      buffer.clear();
      return buffer.rows();
    }

    @Override
    public void route(int[] partitions) {
      buffer.index();
      hashes = Buffers.atLeast(hashes, buffer.size());
      buffer.keys().hash(0, buffer.size(), (depth + 1) * 0x9E3779B97F4A7C15L, hashes);
      for (int row = 0; row < buffer.size(); row++) {
        partitions[row] = (int) hashes[row] & (PARTITIONS - 1);
      }
    }
  }
}
