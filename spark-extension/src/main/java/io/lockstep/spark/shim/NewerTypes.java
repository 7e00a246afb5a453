package io.lockstep.spark.shim;

import org.apache.spark.sql.catalyst.expressions.SpecializedGetters;
import org.apache.spark.sql.types.DataType;
import org.apache.spark.sql.types.StringType;
import org.apache.spark.unsafe.types.VariantVal;

/** Types that not every Spark version has. */
public final class NewerTypes {
  private NewerTypes() {}

  public static byte[] geometry(SpecializedGetters row, int ordinal) {
    return row.getGeometry(ordinal).getBytes();
  }

  public static byte[] geography(SpecializedGetters row, int ordinal) {
    return row.getGeography(ordinal).getBytes();
  }

  /** A variant's value and metadata. */
  public static byte[][] variant(SpecializedGetters row, int ordinal) {
    VariantVal variant = row.getVariant(ordinal);
    return new byte[][] {variant.getValue(), variant.getMetadata()};
  }

  public static boolean isCollated(DataType type) {
    return type instanceof StringType string && !string.isUTF8BinaryCollation();
  }
}
