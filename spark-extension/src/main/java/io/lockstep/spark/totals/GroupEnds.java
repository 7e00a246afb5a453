package io.lockstep.spark.totals;

import io.lockstep.kernels.keys.Buffers;
import io.lockstep.spark.columns.Batch;
import io.lockstep.spark.columns.Column;
import io.lockstep.spark.columns.KeyColumn;
import io.lockstep.spark.columns.KeyedBatch;
import io.lockstep.spark.rows.Expressions;
import java.util.List;
import java.util.stream.IntStream;
import org.apache.spark.sql.catalyst.expressions.Expression;

/** Finds where groups end in a stream of batches whose equal keys are neighbours. */
final class GroupEnds {
  private final List<Expression> key;

  /** The key of the group that is still open, and then those of the latest batch. */
  private final KeyedBatch keys;

  private int[] ends = new int[0];

  /** The key is of bound columns. */
  GroupEnds(List<Expression> key) {
    this.key = key;
    this.keys =
        new KeyedBatch(
            Expressions.types(key),
            IntStream.range(0, key.size()).mapToObj(KeyColumn::new).toList());
  }

  /** Appends the keys of the groups that these rows close, and returns their number. */
  int split(Column[] columns, int rows, Batch closed) {
    keys.dropFirst(Math.max(0, keys.size() - 1));
    int open = keys.size();
    for (int part = 0; part < key.size(); part++) {
      keys.rows().column(part).append(Expressions.column(key.get(part), columns), 0, rows);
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

  /** By closed group: the row of the latest batch before which it ended. */
  int[] ends() {
    return ends;
  }

  /** Appends the key of the last group, if there were any rows. */
  boolean closeLast(Batch closed) {
    if (keys.size() > 0) {
      keys.rows().copyTo(closed, keys.size() - 1, 1);
    }
    return keys.size() > 0;
  }

  long retainedBytes() {
    return keys.retainedBytes() + (long) Integer.BYTES * ends.length;
  }
}
