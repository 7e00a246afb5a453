package io.lockstep.spark.join;

import io.lockstep.kernels.combine.Positions;
import io.lockstep.kernels.combine.Resolver;
import io.lockstep.kernels.combine.Stage;
import io.lockstep.spark.columns.Column;
import io.lockstep.spark.columns.LongColumn;
import io.lockstep.spark.rows.ColumnsRow;
import java.util.List;
import java.util.stream.IntStream;

/** Finds the values of some slots for the rows of a stage's chunk. */
final class SlotColumns {
  /** By slot, then by source. */
  private final Column[][] columns;

  private final Positions[][] positions;

  /** By slot: whether it is a column of the lane that is being joined to the stage. */
  private final boolean[] onRight;

  /** The slots that have several sources. */
  private final int[] merged;

  private final Resolver resolver;

  SlotColumns(List<Chain.Slot> slots, Stage stage, List<Column[]> columnsByStep) {
    resolver =
        new Resolver(
            stage,
            slots.stream()
                .flatMap(slot -> slot.sources().stream())
                .mapToInt(Chain.Source::step)
                .filter(step -> step <= stage.index())
                .toArray());
    columns = new Column[slots.size()][];
    positions = new Positions[slots.size()][];
    onRight = new boolean[slots.size()];
    for (int i = 0; i < slots.size(); i++) {
      List<Chain.Source> sources = slots.get(i).sources();
      onRight[i] = sources.get(0).step() > stage.index();
      columns[i] =
          sources.stream()
              .map(source -> columnsByStep.get(source.step())[source.column()])
              .toArray(Column[]::new);
      positions[i] =
          onRight[i]
              ? new Positions[0]
              : sources.stream()
                  .map(source -> resolver.positions(source.step()))
                  .toArray(Positions[]::new);
    }
    merged = IntStream.range(0, slots.size()).filter(slot -> columns[slot].length > 1).toArray();
  }

  /** Must be called for each new chunk. */
  void resolve() {
    resolver.resolve();
  }

  /** Whether some slot has several sources, so that each move must point the row anew. */
  boolean mergesSources() {
    return merged.length > 0;
  }

  Column firstColumn(int slot) {
    return columns[slot][0];
  }

  /** Resolves a new chunk, and points each field of the row into its slot. */
  void resolveFor(ColumnsRow row) {
    resolve();
    for (int slot = 0; slot < columns.length; slot++) {
      row.point(slot, columns[slot][0], onRight[slot] ? null : positions[slot][0].rows());
    }
  }

  void move(ColumnsRow row, int chunkRow, int rightRow) {
    row.moveTo(rightRow, chunkRow);
    for (int slot : merged) {
      int source = sourceOf(slot, chunkRow);
      row.point(slot, columns[slot][source], positions[slot][source].rows());
    }
  }

  /** Returns the slot's values for some of the chunk's rows: in the buffer, or the lane's own. */
  Column gather(int slot, int from, int count, Column buffer) {
    Column first = columns[slot][0];
    Positions rows = positions[slot][0];
    boolean several = columns[slot].length > 1;
    if (several && !(buffer instanceof LongColumn)) {
      return copyRowByRow(slot, from, count, buffer);
    }
    if (!several && rows.isIdentity() && from == 0 && count == first.size()) {
      return first;
    }
    buffer.gather(first, rows.rows(), from, count, rows.mayBePadded());
    for (int source = 1; source < columns[slot].length && buffer.hasNull(); source++) {
      ((LongColumn) buffer)
          .fillNulls((LongColumn) columns[slot][source], positions[slot][source].rows(), from);
    }
    return buffer;
  }

  private Column copyRowByRow(int slot, int from, int count, Column buffer) {
    buffer.clear();
    for (int row = from; row < from + count; row++) {
      int source = sourceOf(slot, row);
      int[] rows = positions[slot][source].rows();
      if (rows[row] < 0) {
        buffer.appendNull();
      } else {
        buffer.append(columns[slot][source], rows, row, 1);
      }
    }
    return buffer;
  }

  /** The first source with a value, or else the last. */
  private int sourceOf(int slot, int chunkRow) {
    int source = 0;
    for (; source < columns[slot].length - 1; source++) {
      int position = positions[slot][source].rows()[chunkRow];
      if (position >= 0 && !columns[slot][source].isNullAt(position)) {
        break;
      }
    }
    return source;
  }
}
