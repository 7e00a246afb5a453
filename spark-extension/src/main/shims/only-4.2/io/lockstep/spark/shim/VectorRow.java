package io.lockstep.spark.shim;

import org.apache.spark.sql.catalyst.InternalRow;
import org.apache.spark.sql.catalyst.expressions.SpecializedGetters;
import org.apache.spark.sql.types.DataType;
import org.apache.spark.sql.vectorized.ColumnVector;
import org.apache.spark.unsafe.types.BinaryView;
import org.apache.spark.unsafe.types.VariantVal;

/**
 * A row whose fields lie in vectors, with the getters that Spark 4.2 has beyond the common ones.
 */
public abstract class VectorRow extends InternalRow {
  private static final long serialVersionUID = 1;

  public static byte[] spatialBytes(SpecializedGetters row, int ordinal, DataType type) {
    return row.getBinaryView(ordinal).getBytes();
  }

  protected abstract ColumnVector vector(int field);

  protected abstract int position(int field);

  @Override
  public final VariantVal getVariant(int field) {
    return vector(field).getVariant(position(field));
  }

  @Override
  public final BinaryView getBinaryView(int field) {
    return vector(field).getBinaryView(position(field));
  }
}
