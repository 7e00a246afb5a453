package io.lockstep.spark.columns;

import io.lockstep.kernels.keys.Buffers;
import java.lang.invoke.MethodHandles;
import java.lang.invoke.VarHandle;
import java.nio.ByteOrder;
import java.util.Arrays;

/** Encodes rows as a {@link Block}. Numbers are stored as their distance from the least, in as many whole bytes as the largest needs. */
final class BlockWriter {
private byte[] data = new byte[0];
  private int end;
  private long[] scratch = new long[0];

  /** A range of the batch's rows, valid until the next is encoded. */
Block encode(Batch batch, int from, int to, int slice) {
    end = 0;
    putLong((long) batch.columns().length << Integer.SIZE | (to - from));
putLong(slice);
    for (Column column : batch.columns()) {
      column.encode(from, to, this);
    }
    // Whole words are read at any byte, and Spark's rows are whole words long.
    int padding = Long.BYTES + (-end & (Long.BYTES - 1));
    Arrays.fill(room(padding), end, end + padding, (byte) 0);
    return new Block(data, 0, end + padding);
  }





  long retainedBytes() {
    return data.length + (long) scratch.length * Long.BYTES;
  }

  void putByte(int value) {
    room(1)[end++] = (byte) value;
  }

  void putBytes(byte[] bytes, int from, int count) {
    System.arraycopy(bytes, from, room(count), end, count);
    end += count;
  }

  void putInts(int[] values, int from, int to) {
    scratch = Buffers.atLeast(scratch, to - from);
    for (int i = from; i < to; i++) {
      scratch[i - from] = values[i];
    }
    putLongs(scratch, 0, to - from);
  }

  /** A NULL's slot may hold anything, so it repeats a real value and leaves the range narrow. */
  void putLongs(long[] values, byte[] nulls, int from, int to) {
    int present = from;
    while (present < to - 1 && nulls[present] != 0) {
      present++;
    }
    scratch = Buffers.atLeast(scratch, to - from);
    for (int i = from; i < to; i++) {
      scratch[i - from] = values[i] ^ ((values[i] ^ values[present]) & -nulls[i]);
    }
    putLongs(scratch, 0, to - from);
  }

  void putLongs(long[] values, int from, int to) {
    long least = Long.MAX_VALUE;
    long most = Long.MIN_VALUE;
    for (int i = from; i < to; i++) {
      least = Math.min(least, values[i]);
      most = Math.max(most, values[i]);
    }
    int width = Long.BYTES - Long.numberOfLeadingZeros(most - least) / Byte.SIZE;
    putByte(width);
    putLong(least);
    byte[] out = room(Math.toIntExact((long) width * (to - from) + Long.BYTES));
    int at = end;
    for (int i = from; i < to; i++, at += width) {
      Block.WORDS.set(out, at, values[i] - least);
    }
    end = at;
  }

  private void putLong(long value) {
    Block.WORDS.set(room(Long.BYTES), end, value);
    end += Long.BYTES;
  }

  private byte[] room(int bytes) {
    data = Buffers.atLeast(data, Math.addExact(end, bytes));
    return data;
  }
}
