package io.lockstep.spark.totals;

import io.lockstep.kernels.keys.Buffers;
import io.lockstep.spark.columns.Batch;
import io.lockstep.spark.columns.Column;
import io.lockstep.spark.columns.KeyColumn;
import io.lockstep.spark.columns.KeyedBatch;
import java.util.List;
import java.util.stream.IntStream;
import org.apache.spark.sql.types.DataType;

/** Groups whose rows are neighbours. Each comes out once, as soon as the next has begun. */
final class AdjacentGroups implements Grouping {
  private final List<Total> totals;
  private final int parts;

  /** The key of the group that is still open, and then those of the latest batch. */
  private final KeyedBatch keys;

  /** By closed group: the row of the latest batch before which it ended. */
  private int[] ends = new int[0];

  AdjacentGroups(List<DataType> keyTypes, List<Total> totals) {
    this.totals = totals;
    this.parts = keyTypes.size();
    this.keys =
        new KeyedBatch(keyTypes, IntStream.range(0, parts).mapToObj(KeyColumn::new).toList());
  }

  @Override
  public void add(Column[] key, Column[] inputs, int rows, Batch output) {
    int closed = split(key, rows, output);
    for (int i = 0; i < inputs.length; i++) {
      if (closed > 0) {
        totals.get(i).closeGroups(inputs[i], ends, closed, output.column(parts + i));
      }
      totals.get(i).add(inputs[i], closed > 0 ? ends[closed - 1] : 0, rows);
    }
  }

  /** Appends the keys of the groups that these rows close, and returns their number. */
  private int split(Column[] key, int rows, Batch closed) {
    keys.dropFirst(Math.max(0, keys.size() - 1));
    int open = keys.size();
    for (int part = 0; part < parts; part++) {
      keys.rows().column(part).append(key[part], 0, rows);
    }
    keys.index();

    ends = Buffers.atLeast(ends, rows);
    int count = 0;
    for (int row = 1; row < open + rows; row++) {
      ends[count] = row - 1;
      count += keys.keys().differs(row - 1, row);
    }
    keys.rows().copyTo(closed, ends, 0, count);
    // From last rows among the keys to ends in the batch.
    for (int group = 0; group < count; group++) {
      ends[group] += 1 - open;
    }
    return count;
  }

  @Override
  public void end(Batch output) {
    if (keys.size() > 0) {
      keys.rows().copyTo(output, keys.size() - 1, 1);
      for (int i = 0; i < totals.size(); i++) {
        totals.get(i).finish(output.column(parts + i));
      }
    }
  }

  @Override
  public long retainedBytes() {
    return keys.retainedBytes() + (long) Integer.BYTES * ends.length;
  }
}
