package io.lockstep.spark.table.format;

import java.math.BigDecimal;
import java.util.ArrayList;
import java.util.Base64;
import java.util.List;
import org.apache.spark.sql.catalyst.InternalRow;
import org.apache.spark.sql.catalyst.expressions.GenericInternalRow;
import org.apache.spark.sql.catalyst.expressions.codegen.CodeGenerator;
import org.apache.spark.sql.types.DataType;
import org.apache.spark.sql.types.Decimal;
import org.apache.spark.sql.types.DecimalType;
import org.apache.spark.sql.types.StructType;
import org.apache.spark.unsafe.types.UTF8String;
import org.jspecify.annotations.Nullable;

/**
 * Spells partition values for the manifest. A value has exactly one spelling, whatever the time
 * zone, locale or JDK, so partitions are compared as text.
 */
public final class PartitionValues {
  private PartitionValues() {}

  public static List<@Nullable String> encode(InternalRow values, StructType columns) {
    List<@Nullable String> texts = new ArrayList<>(columns.size());
    for (int i = 0; i < columns.size(); i++) {
      texts.add(values.isNullAt(i) ? null : encode(values.get(i, columns.apply(i).dataType())));
    }
    return texts;
  }

  public static @Nullable String encode(@Nullable Object value) {
    if (value instanceof byte[] bytes) {
      return Base64.getEncoder().encodeToString(bytes);
    } else if (value instanceof Double || value instanceof Float) {
      return Double.toHexString(((Number) value).doubleValue());
    } else if (value instanceof Decimal decimal) {
      return decimal.toJavaBigDecimal().toPlainString();
    } else if (value instanceof UTF8String text
        && !UTF8String.fromString(text.toString()).equals(text)) {
      throw new TableException(
          "The partition value '" + text + "' is not valid UTF-8. Cast the column to BINARY.");
    }
    return value == null ? null : value.toString();
  }

  public static InternalRow decode(List<@Nullable String> texts, StructType columns) {
    GenericInternalRow values = new GenericInternalRow(columns.size());
    for (int i = 0; i < columns.size(); i++) {
      String text = texts.get(i);
      values.update(i, text == null ? null : decode(text, columns.apply(i).dataType()));
    }
    return values;
  }

  private static Object decode(String text, DataType type) {
    if (type instanceof DecimalType decimal) {
      return Decimal.apply(new BigDecimal(text), decimal.precision(), decimal.scale());
    }
    return switch (CodeGenerator.javaClass(type).getSimpleName()) {
      case "boolean" -> Boolean.valueOf(text);
      case "byte" -> Byte.valueOf(text);
      case "short" -> Short.valueOf(text);
      case "int" -> Integer.valueOf(text);
      case "long" -> Long.valueOf(text);
      case "float" -> Float.valueOf(text);
      case "double" -> Double.valueOf(text);
      case "byte[]" -> Base64.getDecoder().decode(text);
      case "UTF8String" -> UTF8String.fromString(text);
      default -> throw new IllegalArgumentException(type.sql() + " is no partition type");
    };
  }
}
