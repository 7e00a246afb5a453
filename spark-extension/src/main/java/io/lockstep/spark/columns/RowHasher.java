package io.lockstep.spark.columns;

import io.lockstep.kernels.keys.Buffers;
import java.util.Arrays;

/** Hashes whole rows by their values, whatever their columns hold under a NULL or between rows. */
public final class RowHasher {
  private static final long ODD = 0x9E3779B97F4A7C15L;

  private long[] hashes = new long[0];

  /** The sum of the rows' hashes, which their order does not change. */
  public long sum(Batch rows) {
    int count = rows.size();
    hashes = Buffers.atLeast(hashes, count);
    Arrays.fill(hashes, 0, count, ODD);
    for (Column column : rows.columns()) {
      for (int row = 0; row < count; row++) {
        hashes[row] = add(hashes[row], column, row);
      }
    }
    long sum = 0;
    for (int row = 0; row < count; row++) {
      sum += mix(hashes[row]);
    }
    return sum;
  }

  static long add(long hash, Column column, int row) {
    return column.isNullAt(row) ? mix(mix(~hash)) : mix(hash + column.hashValue(row));
  }

  private static long mix(long value) {
    long product = value * ODD;
    return product ^ (product >>> 29);
  }
}
