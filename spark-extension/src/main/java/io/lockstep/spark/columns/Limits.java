package io.lockstep.spark.columns;

import java.io.Serializable;
import java.util.function.IntToLongFunction;

/**
 * What one operator may hold in a task.
 *
 * @param batchRows the most rows in a batch
 * @param batchBytes the size at which a batch is cut; a single row may be larger
 * @param spillBytes the most bytes of buffered rows to keep in memory, even if Spark grants more
 */
public record Limits(int batchRows, long batchBytes, long spillBytes) implements Serializable {
  /**
   * The collector must find each array a free stretch of heap, and fails to for larger ones even
   * when there is room. Spark's own pages stop at this size.
   */
  public static final long LARGEST_ARRAY = 64 << 20;

  private static final long BYTES_FOR_ALL_LANES = 64 << 20;
  private static final int TABLES_PER_SPILL = 16;
  private static final long LARGEST_BATCH = 4 << 20;
  private static final long SMALLEST_BATCH = 128 << 10;

  /** Batches shrink as lanes are added, so that a long chain of wide rows still fits. */
  public static Limits forLanes(int lanes, int batchRows, long spillBytes) {
    long bytes = Math.max(SMALLEST_BATCH, Math.min(LARGEST_BATCH, BYTES_FOR_ALL_LANES / lanes));
    // A row takes at least eight bytes, so more rows than this never fit.
    return new Limits((int) Math.min(batchRows, bytes / Long.BYTES), bytes, spillBytes);
  }

  /**
   * Halves a number of rows until they make a batch, or are one row.
   *
   * @param bytes the size of that many rows; its last argument is the result
   */
  public int rowsThatFit(int most, IntToLongFunction bytes) {
    int count = Math.min(most, batchRows);
    while (bytes.applyAsLong(count) > batchBytes && count > 1) {
      count /= 2;
    }
    return count;
  }

  /** The most bytes of hash tables, with their rows. */
  public long tableBytes() {
    return Math.min(spillBytes, Long.MAX_VALUE / TABLES_PER_SPILL) * TABLES_PER_SPILL;
  }
}
