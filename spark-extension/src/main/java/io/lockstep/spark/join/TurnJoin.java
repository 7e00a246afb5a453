package io.lockstep.spark.join;

import io.lockstep.kernels.keys.Apart;
import io.lockstep.spark.columns.BatchSource;
import io.lockstep.spark.columns.Block;
import io.lockstep.spark.columns.BlockStore;
import io.lockstep.spark.columns.BlockStream;
import io.lockstep.spark.columns.Column;
import java.util.ArrayList;
import java.util.Iterator;
import java.util.List;
import java.util.NavigableMap;
import java.util.Objects;
import java.util.TreeMap;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Runs a chain a few slices at a time. It files each lane's blocks by slice, in a store that can
 * spill, and then joins in turn as many slices as its room allows.
 */
abstract class TurnJoin implements JoinedRows {
  /** What is filed of one slice. */
  private final class Shelf {
    /** By lane: its blocks in the store. */
    final IntStream.Builder[] blocks =
        Stream.generate(IntStream::builder).limit(lanes.size()).toArray(IntStream.Builder[]::new);

    /** What its tables would take. */
    long buildBytes;
  }

  final Wiring wiring;
  final List<Input> lanes;

  /** The size of tables that a turn aims for. */
  long roomBytes;

  private final BlockStore store;

  /** The slices that are still to be joined. */
  private final NavigableMap<Integer, Shelf> shelves = new TreeMap<>();

  private long buildBytes;
  private boolean started;
  private @Nullable JoinedRows turn;

  TurnJoin(Wiring wiring, List<Input> lanes, long roomBytes) {
    this.wiring = wiring;
    this.lanes = lanes;
    this.roomBytes = roomBytes;
    this.store = new BlockStore(wiring.workspace(), wiring.workspace().limits().tableBytes());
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
      Shelf shelf = shelves.computeIfAbsent(block.slice(), slice -> new Shelf());
      shelf.blocks[lane].add(store.size());
      store.add(block);
      long inTable = lane == 0 ? 0 : BuildSide.bytesFor(block.rows(), block.decodedBytes());
      shelf.buildBytes += inTable;
      buildBytes += inTable;
    }
    return false;
  }

  /** What the tables of all that is filed would take. */
  final long buildBytes() {
    return buildBytes;
  }

  @Override
  public final int next() {
    if (!started) {
      started = true;
      fileLanes();
      // Even with nothing filed, as the first lane may still have rows.
      turn = Apart.get(this::nextTurn);
    }
    int count = turn == null ? 0 : turn.next();
    while (count == 0 && !shelves.isEmpty()) {
      endTurn();
      turn = Apart.get(this::nextTurn);
      count = turn.next();
    }
    return count;
  }

  private JoinedRows nextTurn() {
    List<Shelf> taken = new ArrayList<>();
    long bytes = 0;
    for (Iterator<Shelf> rest = shelves.values().iterator(); rest.hasNext(); rest.remove()) {
      Shelf shelf = rest.next();
      if (bytes > 0 && shelf.buildBytes > 0 && bytes + shelf.buildBytes > roomBytes) {
        break;
      }
      taken.add(shelf);
      bytes += shelf.buildBytes;
    }
    return openTurn(
        IntStream.range(0, lanes.size()).mapToObj(lane -> rowsOn(taken, lane)).toList(), bytes);
  }

  private BatchSource rowsOn(List<Shelf> taken, int lane) {
    IntStream indexes = taken.stream().flatMapToInt(shelf -> shelf.blocks[lane].build());
    return store.source(indexes.sorted().toArray(), wiring.workspace().limits());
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
    started = true;
    shelves.clear();
    endTurn();
    store.close();
  }
}
