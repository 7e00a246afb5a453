package io.lockstep.spark.shim;

import org.apache.spark.sql.catalyst.InternalRow;
import org.apache.spark.sql.catalyst.expressions.SpecializedGetters;
import org.apache.spark.sql.types.DataType;
import org.apache.spark.sql.vectorized.ColumnVector;
import org.apache.spark.unsafe.types.VariantVal;

/**
 * A row whose fields lie in vectors, with the getters that Spark 4.0 has beyond the common ones.
 */
public abstract class VectorRow extends InternalRow {
  private static final long serialVersionUID = 1;

  @SuppressWarnings("DoNotCallSuggester") // No value of this Spark leads here.
  public static byte[] spatialBytes(SpecializedGetters row, int ordinal, DataType type) {
    throw new UnsupportedOperationException("This Spark has no " + type);
  }

  protected abstract ColumnVector vector(int field);

  protected abstract int position(int field);

  @Override
  public final VariantVal getVariant(int field) {
    return vector(field).getVariant(position(field));
  }
}
