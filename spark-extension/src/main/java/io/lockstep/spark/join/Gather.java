package io.lockstep.spark.join;

import io.lockstep.kernels.combine.Stage;
import io.lockstep.kernels.keys.Apart;
import io.lockstep.spark.columns.Batch;
import io.lockstep.spark.columns.Column;
import io.lockstep.spark.columns.Columns;
import io.lockstep.spark.columns.Limits;
import io.lockstep.spark.columns.Workspace;
import java.util.stream.IntStream;

/** The one place where payload moves: turns a chain's chunks into batches within the limits. */
final class Gather implements JoinedRows {
  /** The kernel keeps about five ints and a key for each row of a step's largest chunk. */
  private static final int STEP_BYTES_PER_BATCH_ROW = 2 * (5 * Integer.BYTES + Long.BYTES);

  private final long stepBytes;
  private final Stage top;
  private final SlotColumns slots;
  private final Workspace workspace;
  private final Workspace.Holding holding;
  private final Column[] buffers;
  private final Column[] columns;
  private int row;
  private int end;
  private int mostRows;
  private long gatheredBytes;

  Gather(Stage top, SlotColumns slots, int width, Workspace workspace) {
    this.stepBytes = (top.index() + 1L) * workspace.limits().batchRows() * STEP_BYTES_PER_BATCH_ROW;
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

  @Override
  public Column[] columns() {
    return columns;
  }

  @Override
  public int next() {
    workspace.checkpoint();
    if (row == end) {
      if (!Apart.get(top::next)) {
        return 0;
      }
      Apart.run(slots::resolve);
      row = 0;
      end = top.size();
    }
    Limits limits = workspace.limits();
    int asked = Math.min(end - row, mostRows);
    int count = Apart.get(() -> limits.rowsThatFit(asked, this::gather));
    if (count < asked) {
      mostRows = count;
    } else if (count == mostRows && gatheredBytes <= limits.batchBytes() / 2) {
      mostRows = Math.min(2 * mostRows, limits.batchRows());
    }
    holding.update(stepBytes + Batch.retainedBytes(buffers));
    row += count;
    return count;
  }

  private long gather(int count) {
    for (int slot = 0; slot < columns.length; slot++) {
      columns[slot] = slots.gather(slot, row, count, buffers[slot]);
    }
    gatheredBytes = Batch.bytes(columns, 0, count);
    return gatheredBytes;
  }

  @Override
  public void close() {
    holding.update(0);
  }
}
