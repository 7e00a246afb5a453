package io.lockstep.spark.columns;

import java.lang.invoke.MethodHandles;
import java.lang.invoke.VarHandle;
import java.nio.ByteOrder;
import java.util.Arrays;
import org.apache.spark.sql.catalyst.expressions.UnsafeRow;
import org.apache.spark.unsafe.Platform;

/**
 * Some rows as a range of bytes, for a shuffle or a spill file: a word for the numbers of rows and
 * of columns, a word for the slice, then each column. Blocks never outlive a job, so the layout may
 * change freely.
 */
public final class Block {
  static final VarHandle WORDS =
      MethodHandles.byteArrayViewVarHandle(long[].class, ByteOrder.LITTLE_ENDIAN);
  static final int HEADER_BYTES = 2 * Long.BYTES;

  /** A wider number might not lie within one word, so it takes a whole one. */
  static final int MOST_PACKED_BITS = 56;

  final byte[] data;
  final int start;
  private final int length;

  public Block(byte[] data, int start, int length) {
    this.data = data;
    this.start = start;
    this.length = length;
  }

  static int packedBytes(int count, int bits) {
    return Math.toIntExact(((long) count * bits + 7) >>> 3);
  }

  public int length() {
    return length;
  }

  public int rows() {
    return (int) word(0);
  }

  public int columns() {
    return (int) (word(0) >>> Integer.SIZE);
  }

  /** The number that the rows' keys all hash to, if they were split by key. */
  public int slice() {
    return (int) word(1);
  }

  /** About the size of the rows in columns. */
  public long decodedBytes() {
    return length + (long) rows() * columns() * (Long.BYTES + 1);
  }

  public byte[] toBytes() {
    return Arrays.copyOfRange(data, start, start + length);
  }

  /** Overwrites the word of padding at the end, which readers ignore. */
  public void setLastWord(long word) {
    WORDS.set(data, start + length - Long.BYTES, word);
  }

  /** Points a row of no fields at the bytes. */
  public void show(UnsafeRow record) {
    record.pointTo(data, (long) Platform.BYTE_ARRAY_OFFSET + start, length);
  }

  private long word(int index) {
    return (long) WORDS.get(data, start + index * Long.BYTES);
  }
}
