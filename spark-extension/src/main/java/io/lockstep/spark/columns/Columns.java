package io.lockstep.spark.columns;

import java.util.Arrays;
import java.util.List;
import org.apache.spark.sql.types.ArrayType;
import org.apache.spark.sql.types.DataType;
import org.apache.spark.sql.types.DataTypes;
import org.apache.spark.sql.types.MapType;
import org.apache.spark.sql.types.StructField;
import org.apache.spark.sql.types.StructType;
import org.apache.spark.sql.types.TimestampNTZType;
import org.apache.spark.sql.types.UserDefinedType;

/** Which column holds which type. */
public final class Columns {
  private Columns() {}

  public static Column create(DataType type) {
    Storage storage = Storage.of(type);
    List<Column> parts = parts(type).stream().map(Columns::create).toList();
    return switch (storage) {
      case WIDE_DECIMAL, STRING, BINARY, SPATIAL -> new BytesColumn(type, storage);
      case ARRAY, MAP -> new ArrayColumn(type, parts);
      case STRUCT, INTERVAL, VARIANT -> new StructColumn(type, storage, parts);
      default -> new LongColumn(type, storage);
    };
  }

  public static boolean canHold(DataType type) {
    return Storage.find(type).isPresent() && parts(type).stream().allMatch(Columns::canHold);
  }

  /**
   * Whether Spark's operators can take this type from a vector. Its columnar structs and arrays
   * fail to copy some types that its rows hold.
   */
  public static boolean isSafeInVector(DataType type) {
    return !Storage.of(type).isNested() || parts(type).stream().allMatch(Columns::isSafeWhenNested);
  }

  private static boolean isSafeWhenNested(DataType type) {
    if (type instanceof UserDefinedType<?>) {
      return false;
    }
    return switch (Storage.of(type)) {
      case ARRAY, MAP, STRUCT -> isSafeInVector(type);
      case NULL, INTERVAL, VARIANT, SPATIAL -> false;
      case INT -> type.equals(DataTypes.IntegerType) || type.equals(DataTypes.DateType);
      case LONG ->
          type.equals(DataTypes.LongType)
              || type.equals(DataTypes.TimestampType)
              || type instanceof TimestampNTZType;
      default -> true;
    };
  }

  private static List<DataType> parts(DataType type) {
    if (type instanceof UserDefinedType<?> userType) {
      return parts(userType.sqlType());
    }
    return switch (Storage.of(type)) {
      case ARRAY -> List.of(((ArrayType) type).elementType());
      case MAP -> List.of(((MapType) type).keyType(), ((MapType) type).valueType());
      case STRUCT ->
          Arrays.stream(((StructType) type).fields()).map(StructField::dataType).toList();
      case INTERVAL -> List.of(DataTypes.IntegerType, DataTypes.IntegerType, DataTypes.LongType);
      case VARIANT -> List.of(DataTypes.BinaryType, DataTypes.BinaryType);
      default -> List.of();
    };
  }
}
