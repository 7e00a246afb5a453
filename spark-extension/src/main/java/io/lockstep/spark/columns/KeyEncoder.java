package io.lockstep.spark.columns;

import java.lang.invoke.MethodHandles;
import java.lang.invoke.VarHandle;
import java.nio.ByteOrder;
import java.util.Arrays;
import java.util.List;
import org.apache.spark.sql.types.DataTypes;

/**
 * Encodes keys as bytes that order, and are equal, as the keys are in Spark. Each part is a marker
 * (0 for NULL, else 1) and then its value: a number big-endian with its sign flipped, and a string
 * with 0 written as 0, 255 and ended by 0, 0, unless it is the last part.
 */
final class KeyEncoder {
  private static final VarHandle WORDS =
      MethodHandles.byteArrayViewVarHandle(long[].class, ByteOrder.BIG_ENDIAN);
  private static final VarHandle INTS =
      MethodHandles.byteArrayViewVarHandle(int[].class, ByteOrder.BIG_ENDIAN);
  private static final int WIDE_DECIMAL_BYTES = 16;

  private final BytesColumn encoded = new BytesColumn(DataTypes.BinaryType, Storage.BINARY);
  private final Column[] columns;
  private final Storage[] storages;
  private final boolean[] nullSafe;

  KeyEncoder(Batch rows, List<KeyColumn> key) {
    columns = key.stream().map(part -> rows.column(part.ordinal())).toArray(Column[]::new);
    storages =
        Arrays.stream(columns).map(column -> Storage.of(column.dataType())).toArray(Storage[]::new);
    nullSafe = new boolean[columns.length];
    for (int part = 0; part < columns.length; part++) {
      nullSafe[part] = key.get(part).nullSafe();
    }
  }

  /** A row is flagged NULL if it can match nothing. It still has its bytes. */
  BytesColumn encoded() {
    return encoded;
  }

  /** True only if the first rows are in order, which whole numbers show without being encoded. */
  boolean showsOrder(int count) {
    long[][] parts = new long[columns.length][];
    for (int part = 0; part < parts.length; part++) {
      if (!storages[part].ordersAsLong() || columns[part].mayHaveNulls) {
        return false;
      }
      parts[part] = ((LongColumn) columns[part]).values;
    }
    for (int row = 1; row < count; row++) {
      int part = 0;
      while (part < parts.length - 1 && parts[part][row - 1] == parts[part][row]) {
        part++;
      }
      if (parts[part][row - 1] > parts[part][row]) {
        return false;
      }
    }
    return true;
  }

  void encode(int from, int to) {
    // Escaping at most doubles a value, and the rest is room for markers.
    long most = 2 * Batch.bytes(columns, from, to) + 16L * columns.length * (to - from);
    byte[] out = encoded.room(Math.toIntExact(most));
    if (Arrays.stream(columns)
        .allMatch(column -> column instanceof LongColumn && !column.mayHaveNulls)) {
      encodeNumbers(from, to, out);
      return;
    }
    for (int row = from; row < to; row++) {
      int end = encoded.used();
      boolean matchesNothing = false;
      for (int part = 0; part < columns.length; part++) {
        boolean isNull = columns[part].isNullAt(row);
        out[end++] = (byte) (isNull ? 0 : 1);
        if (isNull) {
          matchesNothing |= !nullSafe[part];
        } else {
          end = write(part, row, out, end);
        }
      }
      encoded.commit(end, matchesNothing);
    }
  }

  /** Where all keys are as long as each other, so that they can be written a column at a time. */
  private void encodeNumbers(int from, int to, byte[] out) {
    int length = 0;
    for (Storage storage : storages) {
      length += 1 + width(storage);
    }
    for (int part = 0, start = encoded.used();
        part < columns.length;
        start += 1 + width(storages[part++])) {
      LongColumn column = (LongColumn) columns[part];
      Storage storage = storages[part];
      for (int row = from, at = start; row < to; row++, at += length) {
        out[at] = 1;
        writeNumber(column, storage, row, out, at + 1);
      }
    }
    encoded.commitEven(to - from, length);
  }

  private static int width(Storage storage) {
    return switch (storage) {
      case LONG, DECIMAL, FLOAT, DOUBLE -> Long.BYTES;
      default -> Integer.BYTES;
    };
  }

  private int write(int part, int row, byte[] out, int at) {
    if (columns[part] instanceof LongColumn longs) {
      return writeNumber(longs, storages[part], row, out, at);
    }
    BytesColumn bytes = (BytesColumn) columns[part];
    int start = bytes.starts[row];
    int length = bytes.lengths[row];
    if (storages[part] == Storage.WIDE_DECIMAL) {
      return writeWideDecimal(bytes.data, start, length, out, at);
    }
    if (part < columns.length - 1) {
      return writeEscaped(bytes.data, start, length, out, at);
    }
    System.arraycopy(bytes.data, start, out, at, length);
    return at + length;
  }

  /** Both zeros become one, and so do all NaNs, which sort last. */
  static long orderedBits(double value) {
    long bits = Double.doubleToLongBits(value + 0.0);
    return bits ^ (bits >> 63 >>> 1);
  }

  private static int writeNumber(LongColumn column, Storage storage, int row, byte[] out, int at) {
    if (width(storage) == Integer.BYTES) {
      INTS.set(out, at, column.getInt(row) ^ Integer.MIN_VALUE);
      return at + Integer.BYTES;
    }
    long value =
        storage == Storage.FLOAT
            ? orderedBits(column.getFloat(row))
            : storage == Storage.DOUBLE ? orderedBits(column.getDouble(row)) : column.values[row];
    WORDS.set(out, at, value ^ Long.MIN_VALUE);
    return at + Long.BYTES;
  }

  private static int writeWideDecimal(byte[] data, int start, int length, byte[] out, int at) {
    int end = at + WIDE_DECIMAL_BYTES;
    Arrays.fill(out, at, end, (byte) (data[start] >> 7));
    System.arraycopy(data, start, out, end - length, length);
    out[at] ^= Byte.MIN_VALUE;
    return end;
  }

  private static int writeEscaped(byte[] data, int start, int length, byte[] out, int at) {
    for (int i = start; i < start + length; i++) {
      out[at++] = data[i];
      if (data[i] == 0) {
        out[at++] = -1;
      }
    }
    out[at++] = 0;
    out[at++] = 0;
    return at;
  }
}
