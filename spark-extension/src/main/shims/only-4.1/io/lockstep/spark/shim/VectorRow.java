package io.lockstep.spark.shim;

import org.apache.spark.sql.catalyst.InternalRow;
import org.apache.spark.sql.catalyst.expressions.SpecializedGetters;
import org.apache.spark.sql.types.DataType;
import org.apache.spark.sql.types.GeometryType;
import org.apache.spark.sql.vectorized.ColumnVector;
import org.apache.spark.unsafe.types.GeographyVal;
import org.apache.spark.unsafe.types.GeometryVal;
import org.apache.spark.unsafe.types.VariantVal;

/**
 * A row whose fields lie in vectors, with the getters that Spark 4.1 has beyond the common ones.
 */
public abstract class VectorRow extends InternalRow {
  private static final long serialVersionUID = 1;

  public static byte[] spatialBytes(SpecializedGetters row, int ordinal, DataType type) {
    return type instanceof GeometryType
        ? row.getGeometry(ordinal).getBytes()
        : row.getGeography(ordinal).getBytes();
  }

  protected abstract ColumnVector vector(int field);

  protected abstract int position(int field);

  @Override
  public final VariantVal getVariant(int field) {
    return vector(field).getVariant(position(field));
  }

  @Override
  public final GeometryVal getGeometry(int field) {
    return vector(field).getGeometry(position(field));
  }

  @Override
  public final GeographyVal getGeography(int field) {
    return vector(field).getGeography(position(field));
  }
}
