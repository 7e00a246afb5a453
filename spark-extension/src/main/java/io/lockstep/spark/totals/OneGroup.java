package io.lockstep.spark.totals;

import io.lockstep.spark.columns.Batch;
import io.lockstep.spark.columns.Column;
import java.util.List;

/** All rows as one group with no key, which comes out even if there are none. */
record OneGroup(List<Total> totals) implements Grouping {
  @Override
  public void add(Column[] key, Column[] inputs, int rows, Batch output) {
    for (int i = 0; i < inputs.length; i++) {
      totals.get(i).add(inputs[i], 0, rows);
    }
  }

  @Override
  public void end(Batch output) {
    for (int i = 0; i < totals.size(); i++) {
      totals.get(i).finish(output.column(i));
    }
  }

  @Override
  public long retainedBytes() {
    return 0;
  }
}
