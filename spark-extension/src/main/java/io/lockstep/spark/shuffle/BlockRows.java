package io.lockstep.spark.shuffle;

import io.lockstep.spark.columns.Batch;
import io.lockstep.spark.columns.BatchSource;
import io.lockstep.spark.columns.Block;
import io.lockstep.spark.columns.BlockReader;
import io.lockstep.spark.columns.BlockStream;
import io.lockstep.spark.columns.Limits;
import io.lockstep.spark.rows.UnsafeRows;
import java.util.List;
import org.apache.spark.sql.catalyst.InternalRow;
import org.apache.spark.sql.catalyst.expressions.UnsafeRow;
import org.apache.spark.sql.types.DataType;
import org.apache.spark.sql.vectorized.ColumnarBatch;
import org.apache.spark.unsafe.Platform;
import org.jspecify.annotations.Nullable;
import scala.collection.AbstractIterator;
import scala.collection.Iterator;

/**
 * A reducer's blocks: as they are or as a source for a Lockstep join, or as rows for any other
 * operator.
 */
final class BlockRows extends AbstractIterator<InternalRow> implements BatchSource, BlockStream {
  private final Iterator<InternalRow> blocks;
  private final List<DataType> types;
  private final Limits limits;
  private final BlockReader reader = new BlockReader();
  private @Nullable UnsafeRows rows;

  BlockRows(Iterator<InternalRow> blocks, List<DataType> types, Limits limits) {
    this.blocks = blocks;
    this.types = types;
    this.limits = limits;
  }

  @Override
  public boolean read(Batch into) {
    return reader.read(this, into, limits);
  }

  @Override
  public @Nullable Block nextBlock() {
    if (!blocks.hasNext()) {
      return null;
    }
    UnsafeRow record = (UnsafeRow) blocks.next();
    return new Block(
        (byte[]) record.getBaseObject(),
        (int) (record.getBaseOffset() - Platform.BYTE_ARRAY_OFFSET),
        record.getSizeInBytes());
  }

  @Override
  public boolean hasNext() {
    return rows().hasNext();
  }

  @Override
  public InternalRow next() {
    return rows().next();
  }

  private UnsafeRows rows() {
    if (rows == null) {
      Batch batch = new Batch(types);
      rows =
          new UnsafeRows(
              new AbstractIterator<>() {
                @Override
                public boolean hasNext() {
                  return blocks.hasNext();
                }

                @Override
                public ColumnarBatch next() {
                  batch.clear();
                  read(batch);
                  return new ColumnarBatch(batch.columns(), batch.size());
                }
              },
              types);
    }
    return rows;
  }
}
