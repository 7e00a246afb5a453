package io.lockstep.spark.join;

import io.lockstep.kernels.keys.Apart;
import io.lockstep.kernels.keys.Keys;
import io.lockstep.kernels.keys.LongKeys;
import io.lockstep.kernels.keys.OrderCheck;
import io.lockstep.kernels.merge.Lane;
import io.lockstep.spark.columns.Batch;
import io.lockstep.spark.columns.BatchSource;
import io.lockstep.spark.columns.BlockStore;
import io.lockstep.spark.columns.KeyedBatch;
import io.lockstep.spark.columns.Workspace;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** A lane over a source. It checks the source's order, and records long runs so they can spill. */
final class BufferedLane implements Lane, AutoCloseable {
  private final BatchSource source;
  private final KeyedBatch window;
  private final Workspace workspace;
  private final Workspace.Holding holding;
  private final OrderCheck order = new OrderCheck();

  /** The window where recording began, and then a block for each read. */
  private @Nullable BlockStore tape;

  private int nextBlock;
  private boolean recording;

  BufferedLane(BatchSource source, KeyedBatch window, Workspace workspace) {
    this.source = source;
    this.window = window;
    this.workspace = workspace;
    this.holding = workspace.newHolding();
  }

  Batch batch() {
    return window.rows();
  }

  long longestRun() {
    return order.longestRun();
  }

  @Override
  public Keys keys() {
    return window.keys();
  }

  @Override
  public int size() {
    return window.size();
  }

  @Override
  public boolean hasRoom(int from) {
    return size() - from <= 1
        || (size() - from <= workspace.limits().batchRows()
            && window.rows().bytes(from, size()) <= workspace.limits().batchBytes());
  }

  @Override
  public boolean advance(int dropped) {
    workspace.checkpoint();
    window.dropFirst(dropped);
    if (tape != null && nextBlock < tape.size()) {
      replay(tape);
      return true;
    }
    if (!recording) {
      dropTape();
    }
    int from = size();
    boolean more = window.read(source);
    // Rows that the scan has checked need no second pass, but the last is one to compare later rows
    // with.
    boolean checked = more && window.hasPlainKeys() && source.hasDistinctKeys();
    if (!Apart.get(() -> order.accept(keys(), checked ? size() - 1 : from, size()))) {
      throw new IllegalStateException(
          "An input of a Lockstep join is not in the order that its plan node reports, so a merge join would lose rows."
              + " If it is a bucketed table, unset spark.sql.legacy.bucketedTableScan.outputOrdering or rewrite the table.");
    }
    if (order.longestRun() == 1 && keys() instanceof LongKeys longs) {
      longs.declareDistinct();
    }
    if (more && tape != null) {
      tape.add(window.rows(), from, size());
      nextBlock++;
    }
    holding.update(window.retainedBytes());
    return more;
  }

  @Override
  public void skipBelow(Keys keys, int row) {
    if (window.hasPlainKeys()) {
      source.skipBelow(keys, row);
    }
  }

  @Override
  public void record(int from) {
    assert tape == null || nextBlock == tape.size() : "an earlier run is still being replayed";
    dropTape();
    tape = new BlockStore(workspace);
    tape.add(window.rows(), from, size());
    nextBlock = 1;
    recording = true;
  }

  @Override
  public void rewind() {
    window.clear();
    nextBlock = 0;
    replay(Objects.requireNonNull(tape));
  }

  @Override
  public void stopRecording() {
    recording = false;
  }

  private void replay(BlockStore blocks) {
    blocks.read(nextBlock++, window.rows());
    window.index();
  }

  private void dropTape() {
    if (tape != null) {
      tape.close();
      tape = null;
    }
  }

  @Override
  public void close() {
    holding.update(0);
    dropTape();
    source.close();
  }
}
