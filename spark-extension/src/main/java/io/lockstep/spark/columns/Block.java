package io.lockstep.spark.columns;

import java.lang.invoke.MethodHandles;
import java.lang.invoke.VarHandle;
import java.nio.ByteOrder;
import java.util.Arrays;

/**
 * Some rows as a range of bytes, for a shuffle or a spill file: a word for the numbers of rows and
 * of columns, a word for the slice, then each column. Blocks never outlive a job, so the layout may
 * change freely.
 */
public final class Block {
  static final VarHandle WORDS =
      MethodHandles.byteArrayViewVarHandle(long[].class, ByteOrder.LITTLE_ENDIAN);
  static final int HEADER_BYTES = 2 * Long.BYTES;

  final byte[] data;
  final int start;
  private final int length;

  public Block(byte[] data, int start, int length) {
    this.data = data;
    this.start = start;
    this.length = length;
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

  /** The same, followed by a word that readers ignore. */
  public byte[] toBytes(long lastWord) {
    byte[] bytes = Arrays.copyOfRange(data, start, start + length + Long.BYTES);
    WORDS.set(bytes, length, lastWord);
    return bytes;
  }

  private long word(int index) {
    return (long) WORDS.get(data, start + index * Long.BYTES);
  }
}
