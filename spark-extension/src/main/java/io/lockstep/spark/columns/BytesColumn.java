package io.lockstep.spark.columns;

import io.lockstep.kernels.keys.Buffers;
import io.lockstep.kernels.keys.ByteKeys;
import io.lockstep.spark.shim.VectorRow;
import java.lang.invoke.MethodHandles;
import java.lang.invoke.VarHandle;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.nio.ByteOrder;
import java.util.Arrays;
import org.apache.spark.sql.catalyst.expressions.SpecializedGetters;
import org.apache.spark.sql.catalyst.expressions.XXH64;
import org.apache.spark.sql.types.DataType;
import org.apache.spark.sql.types.Decimal;
import org.apache.spark.sql.types.DecimalType;
import org.apache.spark.unsafe.Platform;
import org.apache.spark.unsafe.types.UTF8String;
import org.jspecify.annotations.Nullable;

/**
 * Strings, binaries and wide decimals, as ranges of one array. That array is the column's own
 * buffer, in which the rows ascend; or a frozen dictionary, which is shared and never copied; or,
 * after a gather, the source's.
 */
public final class BytesColumn extends SpanColumn implements FlatColumn {
  private static final int MOST_GUESSED_BYTES = 4 << 20;

  private static final VarHandle INTS =
      MethodHandles.byteArrayViewVarHandle(int[].class, ByteOrder.LITTLE_ENDIAN);

  private final Storage storage;
  private byte[] buffer = new byte[0];
  private int used;
  private boolean frozen;
  byte[] data = buffer;

  /**
   * So many of the first rows are known to be {@link #width} bytes each, and to lie {@link #stride}
   * apart from the start of the buffer. Digests and ids are, and can then be moved without reading
   * a span.
   */
  private int evenRows;

  private int width;
  private int stride;

  BytesColumn(DataType type, Storage storage) {
    super(type);
    this.storage = storage;
  }

  /** Promises that this column never changes again, so that others may keep pointing into it. */
  public void freeze() {
    frozen = true;
  }

  /** The array that the rows point into, if it never changes. */
  public byte @Nullable [] dictionary() {
    return frozen ? data : null;
  }

  /** What tells a row's place in the dictionary from every other: -1 for NULL, and else no sign. */
  public long entry(int row) {
    return (long) lengths[row] << Integer.SIZE | starts[row] | -nulls[row];
  }

  /** Points the keys at the rows, until those change. */
  void show(ByteKeys keys) {
    keys.wrap(data, starts, lengths, nulls, mayHaveNulls);
    keys.promiseWidth(evenWidth());
  }

  /** The length of every row, if they are known to lie evenly, and otherwise 0. */
  int evenWidth() {
    return evenRows == size ? width : 0;
  }

  public int longestValue() {
    return Arrays.stream(lengths, 0, size).max().orElse(0);
  }

  public void append(byte[] source, int start, int length) {
    reserve(1);
    put(source, start, length);
    size++;
  }

  /** Appends values that lie in ascending order in one array, with one copy. */
  public void append(byte[] source, int[] sourceStarts, int[] sourceLengths, int count) {
    if (count > 0) {
      reserve(count);
      System.arraycopy(sourceStarts, 0, starts, size, count);
      System.arraycopy(sourceLengths, 0, lengths, size, count);
      copyAscending(source, count);
      size += count;
    }
  }

  /** Appends values of one length, each of which starts a stride after the one before. */
  public void appendEven(byte[] source, int start, int stride, int length, int count) {
    if (count > 0) {
      reserve(count);
      putEven(source, start, stride, length, count);
      size += count;
    }
  }

  /**
   * Appends wide decimals, from the first of some unscaled values, in as few bytes as they need.
   */
  public void appendUnscaled(LongColumn source, int count) {
    reserve(count);
    byte[] out = room(count * Long.BYTES);
    int end = used;
    for (int i = 0; i < count; i++) {
      long value = source.values[i];
      int spareBytes = (Long.numberOfLeadingZeros(value ^ (value >> 63)) - 1) / Byte.SIZE;
      Block.WORDS.set(out, end, Long.reverseBytes(value << (spareBytes * Byte.SIZE)));
      starts[size + i] = end;
      lengths[size + i] = (Long.BYTES - spareBytes) & (source.nulls[i] - 1);
      end += lengths[size + i];
    }
    System.arraycopy(source.nulls, 0, nulls, size, count);
    mayHaveNulls |= source.mayHaveNulls;
    used = end;
    size += count;
  }

  @Override
  public void spread(int at, int[] defined, int count) {
    int next = size - 1;
    evenRows = Math.min(evenRows, at);
    reserve(at + count - size);
    size = at + count;
    int start = used;
    for (int i = count - 1; i >= 0; i--) {
      int present = -defined[i];
      start = (starts[Math.max(next, 0)] & present) | (start & ~present);
      starts[at + i] = start;
      lengths[at + i] = lengths[Math.max(next, 0)] & present;
      nulls[at + i] = (byte) (present + 1);
      next += present;
    }
    mayHaveNulls = true;
  }

  /** Room for more bytes at the end of the buffer, into which any shared rows move first. */
  byte[] room(int bytes) {
    if (!owns()) {
      byte[] shared = data;
      data = buffer;
      frozen = false;
      copyEach(shared, 0, size);
    }
    buffer = Buffers.atLeast(buffer, Math.addExact(used, bytes));
    data = buffer;
    return buffer;
  }

  /** Where {@link #room} starts. */
  int used() {
    return used;
  }

  /** Adds a row from the bytes that the caller wrote into {@link #room}. */
  void commit(int end, boolean isNull) {
    reserve(1);
    take(end - used);
    nulls[size++] = (byte) (isNull ? 1 : 0);
    mayHaveNulls |= isNull;
  }

  /** Adds rows of one length, none of them NULL, that the caller wrote into {@link #room}. */
  void commitEven(int count, int length) {
    reserve(count);
    takeEven(count, length, length);
    size += count;
  }

  /** What lies between the values comes along, as one copy is far quicker than one for each. */
  private void putEven(byte[] source, int start, int step, int length, int count) {
    System.arraycopy(source, start, room(count * step), used, (count - 1) * step + length);
    takeEven(count, length, step);
  }

  private void takeEven(int count, int length, int step) {
    if (evenRows == size
        && used == (long) size * step
        && (size == 0 || (width == length && stride == step))) {
      evenRows += count;
      width = length;
      stride = step;
    }
    putEvenSpans(count, used, step, length);
    used += count * step;
  }

  private boolean owns() {
    return readsFrom(buffer);
  }

  @SuppressWarnings("ReferenceEquality")
  private boolean readsFrom(byte[] bytes) {
    return data == bytes;
  }

  private void put(byte[] source, int start, int length) {
    System.arraycopy(source, start, room(length), used, length);
    take(length);
  }

  private void take(int length) {
    starts[size] = used;
    lengths[size] = length;
    used += length;
  }

  /** Copies the bytes of rows whose spans are in the source, and points the spans at the copies. */
  private void copyEach(byte[] source, int from, int to) {
    byte[] out = room(Math.toIntExact(totalLength(from, to)));
    int[] rowStarts = starts;
    int[] rowLengths = lengths;
    int end = used;
    for (int row = from; row < to; row++) {
      int length = rowLengths[row];
      ShortCopy.copy(source, rowStarts[row], out, end, length);
      rowStarts[row] = end;
      end += length;
    }
    used = end;
  }

  private void copyAscending(byte[] source, int count) {
    int first = starts[size];
    int length = starts[size + count - 1] + lengths[size + count - 1] - first;
    System.arraycopy(source, first, room(length), used, length);
    shiftStarts(size, size + count, used - first);
    used += length;
  }

  /** Shares the source's dictionary, if it has one and this column holds no other bytes. */
  private boolean share(BytesColumn source) {
    if (source.frozen && (readsFrom(source.data) || (owns() && used == 0))) {
      data = source.data;
      frozen = true;
      return true;
    }
    return false;
  }

  @Override
  void truncateValues(int rows) {
    evenRows = Math.min(evenRows, rows);
    if (rows == 0) {
      data = buffer;
      frozen = false;
      used = 0;
    } else if (owns()) {
      used = starts[rows - 1] + (rows == evenRows ? stride : lengths[rows - 1]);
    }
  }

  @Override
  void moveToFront(int from) {
    evenRows = Math.max(0, evenRows - from);
    if (owns()) {
      int first = starts[from];
      used -= first;
      System.arraycopy(buffer, first, buffer, 0, used);
      shiftStarts(from, size, -first);
    }
    moveSpansToFront(from);
  }

  @Override
  void putValue(SpecializedGetters row, int ordinal) {
    if (storage == Storage.STRING) {
      UTF8String string = row.getUTF8String(ordinal);
      byte[] out = room(string.numBytes());
      string.writeToMemory(out, (long) Platform.BYTE_ARRAY_OFFSET + used);
      take(string.numBytes());
      return;
    }
    byte[] bytes =
        switch (storage) {
          case WIDE_DECIMAL -> unscaled(row, ordinal);
          case SPATIAL -> VectorRow.spatialBytes(row, ordinal, type);
          default -> row.getBinary(ordinal);
        };
    put(bytes, 0, bytes.length);
  }

  private byte[] unscaled(SpecializedGetters row, int ordinal) {
    DecimalType decimal = (DecimalType) type;
    Decimal value = row.getDecimal(ordinal, decimal.precision(), decimal.scale());
    return value.toJavaBigDecimal().unscaledValue().toByteArray();
  }

  @Override
  void putNull() {
    take(0);
  }

  @Override
  void putRange(Column source, int from, int count) {
    BytesColumn bytes = (BytesColumn) source;
    if (share(bytes)) {
      putSpans(bytes, from, count);
      return;
    }
    if (bytes.evenWidth() > 0) {
      putEven(bytes.data, from * bytes.stride, bytes.stride, bytes.width, count);
      return;
    }
    putSpans(bytes, from, count);
    if (bytes.owns()) {
      copyAscending(bytes.data, count);
    } else {
      copyEach(bytes.data, size, size + count);
    }
  }

  @Override
  void putRows(Column source, int[] rows, int from, int count) {
    BytesColumn bytes = (BytesColumn) source;
    int length = bytes.evenWidth();
    if (share(bytes)) {
      putSpans(bytes, rows, from, count);
    } else if (length > 0) {
      byte[] out = room(Math.multiplyExact(count, length));
      ShortCopy.copyEach(bytes.data, bytes.stride, rows, from, out, used, length, count);
      takeEven(count, length, length);
    } else {
      putSpans(bytes, rows, from, count);
      copyEach(bytes.data, size, size + count);
    }
  }

  @Override
  void gatherValues(Column source, int[] rows, int from, int count, boolean padded) {
    BytesColumn bytes = (BytesColumn) source;
    putSpans(bytes, rows, from, count);
    data = bytes.data;
    frozen = bytes.frozen;
  }

  @Override
  void encodeValues(int from, int to, BlockWriter out) {
    out.putInts(lengths, from, to);
    int bytes = Math.toIntExact(textBytes(from, to));
    if (owns() && from < to && starts[to - 1] + lengths[to - 1] - starts[from] == bytes) {
      out.putText(data, starts[from], bytes);
    } else {
      out.putText(data, starts, lengths, from, to, bytes);
    }
  }

  @Override
  void decodeValues(int count, BlockReader in) {
    room(0);
    int each = in.getSameInt();
    int length = each < 0 ? decodeLengths(count, used, in) : count * each;
    if (buffer.length - used < length) {
      // Rows that have slots already are probably as long as these.
      room(
          length
              + (int)
                  Math.min(MOST_GUESSED_BYTES, (long) length / count * (capacity - size - count)));
    }
    in.getText(buffer, used, length);
    if (each < 0) {
      used += length;
    } else {
      takeEven(count, each, each);
    }
  }

  @Override
  long hashValue(int row) {
    return XXH64.hashUnsafeBytes(
        data, (long) Platform.BYTE_ARRAY_OFFSET + starts[row], lengths[row], 0);
  }

  @Override
  long valueBytes(int from, int to) {
    return (long) (to - from) * Integer.BYTES + textBytes(from, to);
  }

  private long textBytes(int from, int to) {
    return to <= evenRows ? (long) (to - from) * width : totalLength(from, to);
  }

  @Override
  public long retainedBytes() {
    return slotBytes() + buffer.length;
  }

  @Override
  public @Nullable UTF8String getUTF8String(int row) {
    return isNullAt(row) ? null : UTF8String.fromBytes(data, starts[row], lengths[row]);
  }

  @Override
  public byte @Nullable [] getBinary(int row) {
    return isNullAt(row) ? null : Arrays.copyOfRange(data, starts[row], starts[row] + lengths[row]);
  }

  @Override
  public @Nullable Decimal getDecimal(int row, int precision, int scale) {
    if (isNullAt(row)) {
      return null;
    }
    BigInteger unscaled = new BigInteger(data, starts[row], lengths[row]);
    return Decimal.apply(new BigDecimal(unscaled, scale), precision, scale);
  }

  @Override
  public long bytesInRows() {
    if (evenRows == size) {
      return size * bytesInRow(width);
    }
    long bytes = 0;
    for (int row = 0; row < size; row++) {
      bytes += bytesInRow(lengths[row]);
    }
    return bytes;
  }

  private static long bytesInRow(int length) {
    return Long.BYTES + ((length + 7L) & -Long.BYTES);
  }

  /** The lower half of a wide decimal's unscaled value, or 0 for NULL. */
  public long lowWord(int row) {
    int length = Math.min(lengths[row], Long.BYTES);
    return signed(starts[row] + lengths[row] - length, length);
  }

  /** Its upper half. */
  public long highWord(int row) {
    int length = lengths[row] - Long.BYTES;
    return length > 0 ? signed(starts[row], length) : lowWord(row) >> 63;
  }

  /** Up to eight bytes, as a big-endian number with a sign. */
  private long signed(int start, int length) {
    if (length > 0 && start <= data.length - Long.BYTES) {
      return Long.reverseBytes((long) Block.WORDS.get(data, start)) >> (-length * Byte.SIZE);
    }
    long value = 0;
    for (int i = 0; i < length; i++) {
      value = i == 0 ? data[start] : value << Byte.SIZE | (data[start + i] & 0xFF);
    }
    return value;
  }

  public int length(int row) {
    return lengths[row];
  }

  public byte byteAt(int row, int offset) {
    return data[starts[row] + offset];
  }

  /** Four of a row's bytes, little-endian. */
  public int intAt(int row, int offset) {
    return (int) INTS.get(data, starts[row] + offset);
  }

  /** The same for two ints at one offset in each of some rows. */
  public void readWords(int from, int count, int offset, int[] firsts, int[] seconds) {
    byte[] in = data;
    int[] rows = starts;
    for (int i = 0; i < count; i++) {
      long word = (long) Block.WORDS.get(in, rows[from + i] + offset);
      firsts[i] = (int) word;
      seconds[i] = (int) (word >>> Integer.SIZE);
    }
  }
}
