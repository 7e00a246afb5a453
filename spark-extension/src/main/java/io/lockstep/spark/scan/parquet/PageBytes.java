package io.lockstep.spark.scan.parquet;

import java.lang.invoke.MethodHandles;
import java.lang.invoke.VarHandle;
import java.nio.ByteOrder;
import org.apache.parquet.io.ParquetDecodingException;

/**
 * A cursor over part of a page, which refuses to pass its end. The array has {@link #SLACK} more
 * bytes after that end, so that packed values can be read as whole words.
 */
final class PageBytes {
  static final int SLACK = 16;

  private static final VarHandle INTS =
      MethodHandles.byteArrayViewVarHandle(int[].class, ByteOrder.LITTLE_ENDIAN);
  private static final VarHandle LONGS =
      MethodHandles.byteArrayViewVarHandle(long[].class, ByteOrder.LITTLE_ENDIAN);

  final byte[] data;
  private int position;
  private final int end;

  PageBytes(byte[] data, int start, int length) {
    this.data = data;
    this.position = start;
    this.end = start + length;
  }

  static int intAt(byte[] data, int offset) {
    return (int) INTS.get(data, offset);
  }

  static long longAt(byte[] data, int offset) {
    return (long) LONGS.get(data, offset);
  }

  static void require(boolean holds, String problem) {
    if (!holds) {
      throw new ParquetDecodingException("The file is damaged: " + problem + ".");
    }
  }

  int remaining() {
    return end - position;
  }

  /** Moves past some bytes, and returns where they start. */
  int take(long length) {
    require(length >= 0 && length <= remaining(), "a page ends before its values do");
    position += (int) length;
    return position - (int) length;
  }

  PageBytes slice(long length) {
    return new PageBytes(data, take(length), (int) length);
  }

  /** A cursor of its own over the rest. */
  PageBytes copy() {
    return new PageBytes(data, position, remaining());
  }

  int readInt() {
    return intAt(data, take(Integer.BYTES));
  }

  /** The length that each of the next values starts with, or 0 if they differ or are not there. */
  int sameLength(int count) {
    int length = intAt(data, position);
    long stride = (long) Integer.BYTES + length;
    if (length <= 0 || count * stride > remaining()) {
      return 0;
    }
    for (int i = 1, at = position + (int) stride; i < count; i++, at += (int) stride) {
      if (intAt(data, at) != length) {
        return 0;
      }
    }
    return length;
  }

  int readByte() {
    return data[take(1)] & 0xFF;
  }

  long readVarint() {
    long value = 0;
    for (int shift = 0; ; shift += 7) {
      require(shift < Long.SIZE, "a number is too long");
      int next = readByte();
      value |= (next & 0x7FL) << shift;
      if (next < 0x80) {
        return value;
      }
    }
  }

  long readZigZag() {
    long value = readVarint();
    return (value >>> 1) ^ -(value & 1);
  }
}
