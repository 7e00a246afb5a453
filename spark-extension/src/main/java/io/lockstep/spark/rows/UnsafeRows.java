package io.lockstep.spark.rows;

import io.lockstep.spark.shim.Scala;
import java.util.List;
import java.util.NoSuchElementException;
import org.apache.spark.sql.catalyst.InternalRow;
import org.apache.spark.sql.catalyst.expressions.UnsafeProjection;
import org.apache.spark.sql.types.DataType;
import org.apache.spark.sql.vectorized.ColumnVector;
import org.apache.spark.sql.vectorized.ColumnarBatch;
import scala.collection.AbstractIterator;
import scala.collection.Iterator;

/** Turns batches into Spark's rows. */
public final class UnsafeRows extends AbstractIterator<InternalRow> {
  private final Iterator<ColumnarBatch> batches;
  private final UnsafeProjection projection;
  private ColumnarBatch batch = new ColumnarBatch(new ColumnVector[0]);
  private int row;
  private int end;

  public UnsafeRows(Iterator<ColumnarBatch> batches, List<DataType> types) {
    this(batches, UnsafeProjection.create(Scala.seq(Expressions.references(types))));
  }

  public UnsafeRows(Iterator<ColumnarBatch> batches, UnsafeProjection projection) {
    this.batches = batches;
    this.projection = projection;
  }

  @Override
  public boolean hasNext() {
    while (row == end && batches.hasNext()) {
      batch = batches.next();
      row = 0;
      end = batch.numRows();
    }
    return row < end;
  }

  @Override
  public InternalRow next() {
    if (!hasNext()) {
      throw new NoSuchElementException();
    }
    return projection.apply(batch.getRow(row++));
  }
}
