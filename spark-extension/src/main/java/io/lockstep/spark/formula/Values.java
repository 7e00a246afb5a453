package io.lockstep.spark.formula;

import io.lockstep.spark.columns.Storage;
import io.lockstep.spark.shim.Changes40;
import org.apache.spark.sql.catalyst.expressions.Attribute;
import org.apache.spark.sql.catalyst.expressions.BoundReference;
import org.apache.spark.sql.catalyst.expressions.Expression;
import org.apache.spark.sql.catalyst.expressions.Literal;
import org.apache.spark.sql.types.AtomicType;
import org.apache.spark.sql.types.DataType;
import org.apache.spark.sql.types.Decimal;
import org.apache.spark.sql.types.DecimalType;
import org.apache.spark.sql.types.IntegralType;

/** The values that a formula can hold. */
final class Values {
  /** With more digits after the point, everyday amounts would not fit a long. */
  private static final int MOST_WIDE_SCALE = 8;

  private Values() {}

  static boolean isLeaf(Expression node) {
    if (node instanceof Literal literal && literal.value() instanceof Decimal decimal) {
      return isNumber(node.dataType())
          && decimal.scale() == scale(node.dataType())
          && decimal.toJavaBigDecimal().precision() <= Decimal.MAX_LONG_DIGITS();
    }
    return (node instanceof Literal || node instanceof BoundReference || node instanceof Attribute)
        && (isNumber(node.dataType()) || isText(node.dataType()));
  }

  /** Whether it is held as a long. */
  static boolean isNumber(DataType type) {
    if (type instanceof DecimalType decimal) {
      return decimal.scale() >= 0
          && (decimal.scale() <= MOST_WIDE_SCALE || Storage.of(type) == Storage.DECIMAL);
    }
    return type instanceof AtomicType
        && Storage.find(type).filter(held -> held.ordersAsLong() || held.isFloating()).isPresent();
  }

  static boolean isText(DataType type) {
    return type instanceof AtomicType
        && Storage.find(type).filter(Storage::ordersAsBytes).isPresent()
        && !Changes40.isCollated(type);
  }

  /** Whether it is a whole number of some decimal unit. */
  static boolean isExact(DataType type) {
    return type instanceof IntegralType || type instanceof DecimalType;
  }

  static int scale(DataType type) {
    return type instanceof DecimalType decimal ? decimal.scale() : 0;
  }
}
