package io.lockstep.spark.rows;

import io.lockstep.spark.columns.Batch;
import io.lockstep.spark.columns.BatchSource;
import io.lockstep.spark.columns.Column;
import io.lockstep.spark.columns.Limits;
import org.apache.spark.sql.catalyst.InternalRow;
import org.apache.spark.sql.catalyst.expressions.UnsafeRow;
import scala.collection.Iterator;

/** Copies Spark's rows into columns. */
public final class RowSource implements BatchSource {
  private final Iterator<InternalRow> rows;
  private final int width;
  private final Limits limits;
  private boolean ended;

  public RowSource(Iterator<InternalRow> rows, int width, Limits limits) {
    this.rows = rows;
    this.width = width;
    this.limits = limits;
  }

  @Override
  public boolean read(Batch into) {
    Column[] columns = into.columns();
    int count = 0;
    long bytes = 0;
    while (count < limits.batchRows() && bytes < limits.batchBytes() && hasNext()) {
      InternalRow row = rows.next();
      for (int ordinal = 0; ordinal < width; ordinal++) {
        columns[ordinal].append(row, ordinal);
      }
      bytes +=
          row instanceof UnsafeRow unsafe
              ? unsafe.getSizeInBytes()
              : into.bytesFrom(into.size() - 1, width);
      count++;
    }
    return count > 0;
  }

  private boolean hasNext() {
    ended = ended || !rows.hasNext();
    return !ended;
  }
}
