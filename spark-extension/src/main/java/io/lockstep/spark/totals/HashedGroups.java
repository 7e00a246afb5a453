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
 * starts again, so a key may come out several times: a final aggregate must follow. A loose one
 * also does that while its table is still in the cache, if keys hardly repeat.
 */
final class HashedGroups implements Grouping {
  /** Among so many groups, a few repeats show that millions more are to come. */
  private static final int SAMPLE_GROUPS = 1 << 15;

  private static final int FEW_REPEATS = SAMPLE_GROUPS / 128;

  private final boolean loose;
  private final List<DataType> keyTypes;
  private final List<Total> totals;
  private final Limits limits;
  private final Workspace.Reservation reservation;

  /** By total: that of each group. */
  private final long[][] states;

  private GroupTable table;
  private long rowsAdded;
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
    rowsAdded += rows;
    int found = table.keys().size();
    draining =
        (loose && found >= SAMPLE_GROUPS && rowsAdded - found < FEW_REPEATS)
            || largest > Limits.LARGEST_ARRAY
            || (!reservation.tryToGrow(bytes)
                && bytes > Math.min(limits.batchBytes(), limits.tableBytes()));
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
