package io.lockstep.spark.join;

import io.lockstep.spark.columns.BatchSource;
import io.lockstep.spark.columns.Block;
import io.lockstep.spark.columns.BlockStore;
import io.lockstep.spark.columns.BlockStream;
import io.lockstep.spark.columns.Column;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Objects;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * Runs a chain a few slices at a time. It files each lane's blocks by slice, in a store that can
 * spill, and then joins in turn as many slices as its room allows.
 */
abstract class TurnJoin implements JoinedRows {
  /**
   * A slice's shelf is its number modulo this prime, which no usual stride of a task's slices
   * shares.
   */
  static final int SHELVES = 61;

  final Wiring wiring;
  final List<Input> lanes;

  /** The size of tables that a turn aims for. */
  long roomBytes;

  private final BlockStore store;

  /** By lane and shelf: its blocks in the store. */
  private final IntStream.Builder[][] blocks;

  /** By shelf: what its tables would take. */
  private final long[] buildBytes = new long[SHELVES];

  private int next;
  private @Nullable JoinedRows turn;

  TurnJoin(Wiring wiring, List<Input> lanes, long roomBytes) {
    this.wiring = wiring;
    this.lanes = lanes;
    this.roomBytes = roomBytes;
    this.store = new BlockStore(wiring.workspace(), wiring.workspace().limits().tableBytes());
    this.blocks = new IntStream.Builder[lanes.size()][SHELVES];
    for (IntStream.Builder[] ofLane : blocks) {
      Arrays.setAll(ofLane, shelf -> IntStream.builder());
    }
  }

  /** Files the lanes, before the first turn. */
  abstract void fileLanes();

  /** Joins the stored rows of each lane, whose tables would take that many bytes. */
  abstract JoinedRows openTurn(List<BatchSource> rows, long bytes);

  /** Files blocks until they end, which it reports, or until their rows take that many bytes. */
  final boolean file(int lane, BlockStream stream, long mostBytes) {
    for (long bytes = 0; bytes < mostBytes; ) {
      Block block = stream.nextBlock();
      if (block == null) {
        return true;
      }
      bytes += block.decodedBytes();
      wiring.workspace().checkpoint();
      int shelf = block.slice() % SHELVES;
      blocks[lane][shelf].add(store.size());
      store.add(block);

      buildBytes[shelf] += lane == 0 ? 0 : BuildSide.bytesFor(block.rows(), block.decodedBytes());
    }
    return false;
  }

  /** What the tables of all that is filed would take. */
  final long buildBytes() {
    return Arrays.stream(buildBytes).sum();
  }

  @Override
  public final int next() {
    if (next == 0) {
      fileLanes();
    }
    int count = turn == null ? 0 : turn.next();
    while (count == 0 && next < SHELVES) {
      endTurn();
      turn = nextTurn();
      count = turn.next();
    }
    return count;
  }

  private JoinedRows nextTurn() {
    int from = next;
    long bytes = buildBytes[next++];
    while (next < SHELVES
        && (bytes + buildBytes[next] <= roomBytes || bytes == 0 || buildBytes[next] == 0)) {
      bytes += buildBytes[next++];
    }
    List<BatchSource> rows = new ArrayList<>();
    for (IntStream.Builder[] ofLane : blocks) {
      IntStream indexes = Arrays.stream(ofLane, from, next).flatMapToInt(IntStream.Builder::build);
      rows.add(store.source(indexes.sorted().toArray(), wiring.workspace().limits()));
    }
    return openTurn(rows, bytes);
  }

  private void endTurn() {
    if (turn != null) {
      turn.close();
      turn = null;
    }
  }

  @Override
  public final Column[] columns() {
    return Objects.requireNonNull(turn).columns();
  }

  @Override
  public void close() {
    next = SHELVES;
    endTurn();
    store.close();
  }
}
