package io.lockstep.spark.columns;

import java.util.Arrays;
import org.apache.spark.sql.catalyst.expressions.SpecializedGetters;
import org.apache.spark.sql.catalyst.expressions.UnsafeRow;
import org.apache.spark.sql.types.DataType;
import org.apache.spark.sql.types.Decimal;
import org.apache.spark.sql.types.DecimalType;
import org.jspecify.annotations.Nullable;

/** Any fixed-width type, widened to a long: floats as their bits, decimals unscaled. */
public final class LongColumn extends Column implements FlatColumn {
  private final Storage storage;
  long[] values = new long[1];

  LongColumn(DataType type, Storage storage) {
    super(type);
    this.storage = storage;
  }

  /** Adds rows that are not NULL, and returns the array at whose end the caller writes them. */
  public long[] extend(int count) {
    reserve(count);
    size += count;
    return values;
  }

  /** The same for all of its rows, each of which is NULL if it is in either operand. */
  long[] startResult(Column left, Column right, int count) {
    clear();
    long[] out = extend(count);
    if (left.mayHaveNulls || right.mayHaveNulls) {
      byte[] flags = nulls;
      for (int i = 0; i < count; i++) {
        flags[i] = (byte) (left.nulls[i] | right.nulls[i]);
      }
      mayHaveNulls = true;
    }
    return out;
  }

  public void append(long value) {
    reserve(1);
    values[size++] = value;
  }

  @Override
  public void spread(int at, int[] defined, int count) {
    int next = size - 1;
    long[] slots = extend(at + count - size);
    for (int i = count - 1; i >= 0; i--) {
      slots[at + i] = slots[Math.max(next, 0)];
      nulls[at + i] = (byte) (defined[i] ^ 1);
      next -= defined[i];
    }
    mayHaveNulls = true;
  }

  /** Gives each NULL row the source's value at {@code rows[from + row]}, where that is not -1. */
  public void fillNulls(LongColumn source, int[] rows, int from) {
    for (int row = 0; row < size; row++) {
      int position = rows[from + row];
      int safe = position & ~(position >> 31);
      long missing = -nulls[row];
      values[row] = (values[row] & ~missing) | (source.values[safe] & missing);
      nulls[row] = (byte) (nulls[row] & (source.nulls[safe] | (position >>> 31)));
    }
  }

  @Override
  void reserveSlots(int rows) {
    values = Arrays.copyOf(values, rows);
  }

  @Override
  void truncateValues(int rows) {}

  @Override
  void moveToFront(int from) {
    System.arraycopy(values, from, values, 0, size - from);
    moveNullsToFront(from);
  }

  @Override
  void putValue(SpecializedGetters row, int ordinal) {
    values[size] =
        switch (storage) {
          case BOOLEAN -> row.getBoolean(ordinal) ? 1 : 0;
          case BYTE -> row.getByte(ordinal);
          case SHORT -> row.getShort(ordinal);
          case INT -> row.getInt(ordinal);
          case FLOAT -> Float.floatToRawIntBits(row.getFloat(ordinal));
          case DOUBLE -> Double.doubleToRawLongBits(row.getDouble(ordinal));
          case DECIMAL -> unscaled(row, ordinal);
          default -> row.getLong(ordinal);
        };
  }

  private long unscaled(SpecializedGetters row, int ordinal) {
    DecimalType decimal = (DecimalType) type;
    return row instanceof UnsafeRow
        ? row.getLong(ordinal)
        : row.getDecimal(ordinal, decimal.precision(), decimal.scale()).toUnscaledLong();
  }

  @Override
  void putNull() {}

  @Override
  void putRange(Column source, int from, int count) {
    System.arraycopy(((LongColumn) source).values, from, values, size, count);
  }

  @Override
  void putRows(Column source, int[] rows, int from, int count) {
    long[] in = ((LongColumn) source).values;
    long[] out = values;
    int at = size;
    for (int i = 0; i < count; i++) {
      out[at + i] = in[rows[from + i]];
    }
  }

  @Override
  void gatherValues(Column source, int[] rows, int from, int count, boolean padded) {
    if (!padded) {
      putRows(source, rows, from, count);
      return;
    }
    long[] in = ((LongColumn) source).values;
    long[] out = values;
    for (int i = 0; i < count; i++) {
      int row = rows[from + i];
      out[i] = in[row & ~(row >> 31)];
    }
  }

  @Override
  void encodeValues(int from, int to, BlockWriter out) {
    if (mayHaveNulls) {
      out.putLongs(values, nulls, from, to);
    } else {
      out.putLongs(values, from, to);
    }
  }

  @Override
  void decodeValues(int count, BlockReader in) {
    in.getLongs(values, size, count);
  }

  @Override
  long hashValue(int row) {
    return values[row];
  }

  @Override
  long valueBytes(int from, int to) {
    return (long) (to - from) * Long.BYTES;
  }

  @Override
  public long retainedBytes() {
    return capacity * (1L + Long.BYTES);
  }

  @Override
  public long getLong(int row) {
    return values[row];
  }

  /** What the row holds, or 0 if it is NULL, without a branch. */
  public long longOrZero(int row) {
    return values[row] & (nulls[row] - 1);
  }

  @Override
  public @Nullable Decimal getDecimal(int row, int precision, int scale) {
    return isNullAt(row) ? null : Decimal.createUnsafe(values[row], precision, scale);
  }

  @Override
  public long bytesInRows() {
    return valueBytes(0, size);
  }
}
