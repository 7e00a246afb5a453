package io.lockstep.spark.exec;

import io.lockstep.kernels.combine.Stage;
import io.lockstep.spark.columns.Batch;
import io.lockstep.spark.columns.Column;
import io.lockstep.spark.columns.Columns;
import io.lockstep.spark.columns.Limits;
import io.lockstep.spark.columns.Workspace;
import java.util.stream.IntStream;

/** The one place where payload moves: turns a chain's chunks into batches within the limits. */
final class Gather {
  private final Stage top;
  private final SlotColumns slots;
  private final Workspace workspace;
  private final Workspace.Holding holding;
  private final Column[] buffers;
  private final Column[] columns;
  private int row;
  private int end;
  private int mostRows;

  Gather(Stage top, SlotColumns slots, int width, Workspace workspace) {
    this.top = top;
    this.slots = slots;
    this.workspace = workspace;
    this.holding = workspace.newHolding();
    this.buffers =
        IntStream.range(0, width)
            .mapToObj(slot -> Columns.create(slots.firstColumn(slot).dataType()))
            .toArray(Column[]::new);
    this.columns = buffers.clone();
    this.mostRows = workspace.limits().batchRows();
  }

  /** The current batch. The array stays the same, and its elements may change. */
  Column[] columns() {
    return columns;
  }

  /** Moves to the next batch and returns its size, or 0 at the end. */
  int next() {
    workspace.checkpoint();
    if (row == end) {
      if (!top.next()) {
        return 0;
      }
      slots.resolve();
      row = 0;
      end = top.size();
    }
    Limits limits = workspace.limits();
    int count = Math.min(end - row, mostRows);
    long bytes = gather(count);
    while (count > 1 && bytes > limits.batchBytes()) {
      count /= 2;
      mostRows = count;
      bytes = gather(count);
    }
    if (count == mostRows && bytes <= limits.batchBytes() / 2) {
      mostRows = Math.min(2 * mostRows, limits.batchRows());
    }
    holding.update(Batch.retainedBytes(buffers));
    row += count;
    return count;
  }

  private long gather(int count) {
    for (int slot = 0; slot < columns.length; slot++) {
      columns[slot] = slots.gather(slot, row, count, buffers[slot]);
    }
    return Batch.bytes(columns, 0, count);
  }
}
