package io.lockstep.spark.columns;

import io.lockstep.kernels.keys.Buffers;
import java.util.Arrays;
import org.apache.spark.sql.catalyst.expressions.SpecializedGetters;
import org.apache.spark.sql.types.DataType;
import org.apache.spark.sql.types.Decimal;
import org.apache.spark.sql.vectorized.ColumnVector;
import org.apache.spark.sql.vectorized.ColumnarArray;
import org.apache.spark.sql.vectorized.ColumnarMap;
import org.apache.spark.unsafe.types.UTF8String;
import org.jspecify.annotations.Nullable;

/**
 * A growable column on the heap, reused from batch to batch. Appending copies. {@link #gather} may
 * only point into its source, and a gathered column is not appended to.
 *
 * <p>Every array has at least one slot, so a padded position can be read as row 0 without a branch.
 */
public abstract class Column extends ColumnVector {
  /** 1 for NULL. All 0 from {@link #size} on. */
  byte[] nulls = new byte[1];

  boolean mayHaveNulls;
  int size;

  /** The length of {@link #nulls}, which is out of the cache where no row is NULL. */
  int capacity = 1;

  Column(DataType type) {
    super(type);
  }

  abstract void reserveSlots(int rows);

  abstract void truncateValues(int rows);

  abstract void putValue(SpecializedGetters row, int ordinal);

  abstract void putNull();

  abstract void putRange(Column source, int from, int count);

  abstract void putRows(Column source, int[] rows, int from, int count);

  abstract void gatherValues(Column source, int[] rows, int from, int count, boolean padded);

  abstract void encodeValues(int from, int to, BlockWriter out);

  abstract void decodeValues(int count, BlockReader in);

  abstract long valueBytes(int from, int to);

  /** For a row that is not NULL. */
  abstract long hashValue(int row);

  /** The bytes of heap that the column's arrays take. */
  public abstract long retainedBytes();

  public final int size() {
    return size;
  }

  /** The size of these rows when they are copied. */
  public final long bytes(int from, int to) {
    return to - from + valueBytes(from, to);
  }

  /** About the size of all of the values in Spark's rows, by which Spark picks a broadcast. */
  public long bytesInRows() {
    return (long) size * Long.BYTES + valueBytes(0, size);
  }

  /** False only if no row is NULL. */
  public final boolean mayHaveNulls() {
    return mayHaveNulls;
  }

  /** Makes room for that many more rows. */
  final void reserve(int count) {
    int rows = Math.addExact(size, count);
    if (rows > capacity) {
      nulls = Buffers.atLeast(nulls, rows);
      capacity = nulls.length;
      reserveSlots(capacity);
    }
  }

  public final void clear() {
    truncate(0);
  }

  /** Keeps the first rows. */
  public final void truncate(int rows) {
    if (mayHaveNulls) {
      Arrays.fill(nulls, rows, size, (byte) 0);
      mayHaveNulls = rows > 0;
    }
    truncateValues(rows);
    size = rows;
  }

  /** Drops the first rows, and moves the others to the front. */
  public final void dropFirst(int rows) {
    if (rows == size) {
      clear();
    } else if (rows > 0) {
      moveToFront(rows);
    }
  }

  abstract void moveToFront(int from);

  /** Finishes {@link #moveToFront} for a column that has moved its own values. */
  final void moveNullsToFront(int from) {
    int count = size - from;
    if (mayHaveNulls) {
      System.arraycopy(nulls, from, nulls, 0, count);
      Arrays.fill(nulls, count, size, (byte) 0);
    }
    size = count;
    mayHaveNulls = mayHaveNulls && numNulls() > 0;
  }

  public final void append(SpecializedGetters row, int ordinal) {
    if (row.isNullAt(ordinal)) {
      appendNull();
    } else {
      reserve(1);
      putValue(row, ordinal);
      size++;
    }
  }

  public final void appendNull() {
    reserve(1);
    putNull();
    nulls[size++] = 1;
    mayHaveNulls = true;
  }

  /** Appends values of any vector of this type. */
  public final void appendVector(ColumnVector source, int from, int count) {
    if (source instanceof Column column) {
      append(column, from, count);
      return;
    }
    ColumnarArray values = new ColumnarArray(source, from, count);
    for (int row = 0; row < count; row++) {
      append(values, row);
    }
  }

  public final void append(Column source, int from, int count) {
    if (count == 0) {
      return;
    }
    reserve(count);
    putRange(source, from, count);
    if (source.mayHaveNulls) {
      System.arraycopy(source.nulls, from, nulls, size, count);
      mayHaveNulls = true;
    }
    size += count;
  }

  /** Appends the source's rows {@code rows[from]} onwards, none of which is -1. */
  public final void append(Column source, int[] rows, int from, int count) {
    reserve(count);
    putRows(source, rows, from, count);
    putNulls(source, rows, from, count, false);
  }

  /** Becomes the source's rows {@code rows[from]} onwards, until the source changes. */
  public final void gather(Column source, int[] rows, int from, int count, boolean padded) {
    clear();
    reserve(count);
    gatherValues(source, rows, from, count, padded);
    putNulls(source, rows, from, count, padded);
  }

  private void putNulls(Column source, int[] rows, int from, int count, boolean padded) {
    byte[] out = nulls;
    int at = size;
    if (source.mayHaveNulls) {
      byte[] in = source.nulls;
      for (int i = 0; i < count; i++) {
        int row = rows[from + i];
        out[at + i] = (byte) (in[row & ~(row >> 31)] | (row >>> 31));
      }
    } else if (padded) {
      for (int i = 0; i < count; i++) {
        out[at + i] = (byte) (rows[from + i] >>> 31);
      }
    }
    mayHaveNulls |= padded || source.mayHaveNulls;
    size += count;
  }

  /** Finishes rows whose slots are filled, with a NULL wherever {@code present} is 0. */
  final void commitRows(int[] present, int count) {
    int all = 1;
    for (int i = 0; i < count; i++) {
      nulls[size + i] = (byte) (present[i] ^ 1);
      all &= present[i];
    }
    mayHaveNulls |= all == 0;
    size += count;
  }

  final void encode(int from, int to, BlockWriter out) {
    out.putByte(mayHaveNulls ? 1 : 0);
    if (mayHaveNulls) {
      out.putBytes(nulls, from, to - from);
    }
    encodeValues(from, to, out);
  }

  /** Appends rows that {@link #encode} wrote. */
  final void decode(int count, BlockReader in) {
    reserve(count);
    if (in.getByte() != 0) {
      in.getBytes(nulls, size, count);
      int any = 0;
      for (int row = size; row < size + count; row++) {
        any |= nulls[row];
      }
      mayHaveNulls |= any != 0;
    }
    decodeValues(count, in);
    size += count;
  }

  @Override
  public final void close() {}

  @Override
  public final boolean hasNull() {
    return mayHaveNulls && numNulls() > 0;
  }

  @Override
  public final int numNulls() {
    return nullsIn(0, size);
  }

  public final int nullsIn(int from, int to) {
    if (!mayHaveNulls) {
      return 0;
    }
    int count = 0;
    int row = from;
    for (; row + Long.BYTES <= to; row += Long.BYTES) {
      count += Long.bitCount((long) Block.WORDS.get(nulls, row));
    }
    for (; row < to; row++) {
      count += nulls[row];
    }
    return count;
  }

  @Override
  public final boolean isNullAt(int row) {
    return nulls[row] != 0;
  }

  /** 1 for NULL and 0 for a value, without a branch. */
  public final int nullFlag(int row) {
    return nulls[row];
  }

  @Override
  public final boolean getBoolean(int row) {
    return getLong(row) != 0;
  }

  @Override
  public final byte getByte(int row) {
    return (byte) getLong(row);
  }

  @Override
  public final short getShort(int row) {
    return (short) getLong(row);
  }

  @Override
  public final int getInt(int row) {
    return (int) getLong(row);
  }

  @Override
  public final float getFloat(int row) {
    return Float.intBitsToFloat(getInt(row));
  }

  @Override
  public final double getDouble(int row) {
    return Double.longBitsToDouble(getLong(row));
  }

  @Override
  public long getLong(int row) {
    throw wrongGetter();
  }

  @Override
  public @Nullable Decimal getDecimal(int row, int precision, int scale) {
    throw wrongGetter();
  }

  @Override
  public @Nullable UTF8String getUTF8String(int row) {
    throw wrongGetter();
  }

  @Override
  public byte @Nullable [] getBinary(int row) {
    throw wrongGetter();
  }

  @Override
  public @Nullable ColumnarArray getArray(int row) {
    throw wrongGetter();
  }

  @Override
  public @Nullable ColumnarMap getMap(int row) {
    throw wrongGetter();
  }

  @Override
  public ColumnVector getChild(int ordinal) {
    throw wrongGetter();
  }

  private UnsupportedOperationException wrongGetter() {
    return new UnsupportedOperationException("Not a getter for " + type.catalogString());
  }
}
