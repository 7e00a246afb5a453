package io.lockstep.spark.columns;

import java.util.Optional;
import org.apache.spark.sql.catalyst.types.PhysicalDataType;
import org.apache.spark.sql.types.DataType;
import org.apache.spark.sql.types.Decimal;
import org.apache.spark.sql.types.DecimalType;
import org.apache.spark.sql.types.UserDefinedType;

/** How Spark holds the values of a type. */
public enum Storage {
  NULL,
  BOOLEAN,
  BYTE,
  SHORT,
  INT,
  LONG,
  FLOAT,
  DOUBLE,
  /** Its unscaled value fits a long. */
  DECIMAL,
  WIDE_DECIMAL,
  STRING,
  BINARY,
  /** A geometry or a geography. */
  SPATIAL,
  ARRAY,
  MAP,
  STRUCT,
  INTERVAL,
  VARIANT;

  /** Empty for a type that has no columnar form, such as a JVM object. */
  public static Optional<Storage> find(DataType type) {
    if (type instanceof UserDefinedType<?> userType) {
      return find(userType.sqlType());
    }
    if (type instanceof DecimalType decimal) {
      return Optional.of(decimal.precision() <= Decimal.MAX_LONG_DIGITS() ? DECIMAL : WIDE_DECIMAL);
    }
    // By name, since each Spark version has its own set of these classes.
    return Optional.ofNullable(
        switch (PhysicalDataType.apply(type).getClass().getSimpleName().replace("$", "")) {
          case "PhysicalNullType" -> NULL;
          case "PhysicalBooleanType" -> BOOLEAN;
          case "PhysicalByteType" -> BYTE;
          case "PhysicalShortType" -> SHORT;
          case "PhysicalIntegerType" -> INT;
          case "PhysicalLongType" -> LONG;
          case "PhysicalFloatType" -> FLOAT;
          case "PhysicalDoubleType" -> DOUBLE;
          case "PhysicalStringType" -> STRING;
          case "PhysicalBinaryType" -> BINARY;
          case "PhysicalGeometryType", "PhysicalGeographyType", "PhysicalBinaryViewType" -> SPATIAL;
          case "PhysicalArrayType" -> ARRAY;
          case "PhysicalMapType" -> MAP;
          case "PhysicalStructType" -> STRUCT;
          case "PhysicalCalendarIntervalType" -> INTERVAL;
          case "PhysicalVariantType" -> VARIANT;
          default -> null;
        });
  }

  public static Storage of(DataType type) {
    return find(type).orElseThrow(() -> new IllegalArgumentException("No column holds " + type));
  }

  /** Whether the values order as the longs that hold them. */
  public boolean ordersAsLong() {
    return switch (this) {
      case BOOLEAN, BYTE, SHORT, INT, LONG, DECIMAL -> true;
      default -> false;
    };
  }

  /** Whether the values, unless collated, order as the bytes that hold them. */
  public boolean ordersAsBytes() {
    return this == STRING || this == BINARY;
  }

  public boolean isFloating() {
    return this == FLOAT || this == DOUBLE;
  }

  public boolean canBeKey() {
    return ordersAsLong() || ordersAsBytes() || isFloating() || this == WIDE_DECIMAL;
  }

  public boolean isNested() {
    return this == ARRAY || this == MAP || this == STRUCT;
  }
}
