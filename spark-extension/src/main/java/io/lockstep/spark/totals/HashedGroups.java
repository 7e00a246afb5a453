package io.lockstep.spark.totals;

import io.lockstep.kernels.keys.Apart;
import io.lockstep.kernels.keys.Buffers;
import io.lockstep.spark.columns.Batch;
import io.lockstep.spark.columns.Column;
import io.lockstep.spark.columns.GroupTable;
import io.lockstep.spark.columns.Limits;
import io.lockstep.spark.columns.Workspace;
import java.util.Arrays;
import java.util.List;
import org.apache.spark.sql.types.DataType;

/**
 * Groups whose rows come in any order. When it is refused memory, it gives out all that it has and
 * starts again, so a key may come out several times: a final aggregate must follow. Once a full
 * table has gained little, a loose one does that for a while with tables that fit the cache. A
 * small table alone shows nothing, since keys may come round in turn.
 */
final class HashedGroups implements Grouping {
  private static final int CACHED_GROUPS = 1 << 15;

  /** A table with more repeats than this goes on growing. */
  private static final int FEW_REPEATS = CACHED_GROUPS / 128;

  /** For each row in a full table that gained little, so many may go through small ones. */
  private static final int LOOSE_ROWS = 8;

  private final boolean loose;
  private final List<DataType> keyTypes;
  private final List<Total> totals;
  private final Limits limits;
  private final Workspace.Reservation reservation;

  /** By total: that of each group. */
  private final long[][] states;

  private GroupTable table;
  private long rowsAdded;
  private long looseRows;
  private boolean draining;
  private int drained;

  HashedGroups(List<DataType> keyTypes, List<Total> totals, boolean loose, Workspace workspace) {
    this.loose = loose;
    this.keyTypes = keyTypes;
    this.totals = totals;
    this.limits = workspace.limits();
    this.reservation = workspace.newReservation();
    this.states = new long[totals.size()][0];
    this.table = new GroupTable(keyTypes);
  }

  @Override
  public void add(Column[] key, Column[] inputs, int rows, Batch output) {
    int[] groups = Apart.get(() -> table.assign(key, rows));
    long bytes = table.retainedBytes();
    for (int i = 0; i < states.length; i++) {
      Total total = totals.get(i);
      states[i] = Buffers.atLeast(states[i], table.keys().size() * total.words());
      total.addByGroup(inputs[i], groups, rows, states[i]);
      bytes += (long) states[i].length * Long.BYTES;
    }
    // No total takes more for a group than the slots do.
    long largest =
        Math.max(
            table.keys().retainedBytes(),
            (long) table.keys().size() * GroupTable.SLOT_BYTES_PER_GROUP);
    boolean full =
        largest > Limits.LARGEST_ARRAY
            || (!reservation.tryToGrow(bytes)
                && bytes > Math.min(limits.batchBytes(), limits.tableBytes()));
    int found = table.keys().size();
    rowsAdded += rows;
    looseRows =
        loose && full && rowsAdded - found < found / 4 ? LOOSE_ROWS * rowsAdded : looseRows - rows;
    draining = full || (looseRows > 0 && found >= CACHED_GROUPS && rowsAdded - found < FEW_REPEATS);
  }

  @Override
  public void end(Batch output) {
    draining = table.keys().size() > 0;
  }

  @Override
  public void drain(Batch output) {
    if (!draining) {
      return;
    }
    Batch keys = table.keys();
    int count = keys.rowsThatFit(drained, keys.size(), limits);
    keys.copyTo(output, drained, count);
    for (int i = 0; i < states.length; i++) {
      Total total = totals.get(i);
      for (int group = drained; group < drained + count; group++) {
        total.resume(states[i], group);
        total.finish(output.column(keyTypes.size() + i));
      }
    }
    drained += count;
    if (drained == keys.size()) {
      table = new GroupTable(keyTypes);
      Arrays.fill(states, new long[0]);
      reservation.release();
      draining = false;
      drained = 0;
      rowsAdded = 0;
    }
  }

  @Override
  public long retainedBytes() {
    return 0;
  }
}
