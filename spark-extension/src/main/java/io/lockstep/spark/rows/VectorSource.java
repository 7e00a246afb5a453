package io.lockstep.spark.rows;

import io.lockstep.spark.columns.Batch;
import io.lockstep.spark.columns.BatchSource;
import io.lockstep.spark.columns.Limits;
import org.apache.spark.sql.vectorized.ColumnarBatch;
import org.jspecify.annotations.Nullable;
import scala.collection.Iterator;

/** Copies Spark's batches, whose producer may overwrite them as soon as it is asked for more. */
public final class VectorSource implements BatchSource {
  private static final int FIRST_STEP = 16;

  private final Iterator<ColumnarBatch> batches;
  private final int width;
  private final Limits limits;
  private @Nullable ColumnarBatch batch;
  private int row;
  private boolean ended;

  /** A batch may have further columns, as Iceberg's have where it applies deletes. */
  public VectorSource(Iterator<ColumnarBatch> batches, int width, Limits limits) {
    this.width = width;
    this.batches = batches;
    this.limits = limits;
  }

  @Override
  public boolean read(Batch into) {
    while (batch == null || row == batch.numRows()) {
      close();
      ended = ended || !batches.hasNext();
      if (ended) {
        return false;
      }
      batch = batches.next();
      row = 0;
    }
    int end = row + Math.min(batch.numRows() - row, limits.batchRows());
    long bytes = 0;
    // The width of the rows is unknown until some are copied.
    for (int step = FIRST_STEP; row < end && bytes < limits.batchBytes(); step *= 2) {
      int count = Math.min(step, end - row);
      int before = into.size();
      for (int ordinal = 0; ordinal < width; ordinal++) {
        into.column(ordinal).appendVector(batch.column(ordinal), row, count);
      }
      bytes += into.bytesFrom(before, width);
      row += count;
    }
    return true;
  }

  @Override
  public void close() {
    if (batch != null) {
      batch.closeIfFreeable();
      batch = null;
    }
  }
}
