package io.lockstep.spark.columns;

import io.lockstep.kernels.keys.Buffers;
import java.util.Arrays;

/**
 * Encodes rows as a {@link Block}. Numbers are stored as their distance from the least, in as many
 * bits as the largest needs.
 */
final class BlockWriter {
  private byte[] data = new byte[0];
  private final Alphabets alphabets = new Alphabets();
  private byte[] packed = new byte[0];
  private int end;
  private long[] scratch = new long[0];

  /** A range of the batch's rows, valid until the next is encoded. */
  Block encode(Batch batch, int from, int to, int slice) {
    end = 0;
    alphabets.startBlock();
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
    return (long) data.length
        + packed.length
        + alphabets.retainedBytes()
        + (long) scratch.length * Long.BYTES;
  }

  void putByte(int value) {
    room(1)[end++] = (byte) value;
  }

  void putBytes(byte[] bytes, int from, int count) {
    System.arraycopy(bytes, from, room(count), end, count);
    end += count;
  }

  /** Writes the bytes of some ranges, of that many in all, end to end. */
  void putText(byte[] source, int[] starts, int[] lengths, int from, int to, int bytes) {
    putByte(0);
    byte[] out = room(bytes);
    int start = end;
    for (int row = from, at = start; row < to; at += lengths[row++]) {
      ShortCopy.copy(source, starts[row], out, at, lengths[row]);
    }
    end += bytes;
    Alphabet alphabet = alphabets.next();
    if (alphabet.suits(out, start, bytes)) {
      packText(alphabet, start, bytes);
    }
  }

  /**
   * Becomes the number of symbols, the symbols, the packed groups, and the odd bytes as they were.
   */
  private void packText(Alphabet alphabet, int start, int bytes) {
    int groups = bytes / Alphabet.GROUP;
    int odd = bytes % Alphabet.GROUP;
    int packedBytes = alphabet.packedBytes(groups);
    packed = Buffers.atLeast(packed, packedBytes + Long.BYTES);
    if (alphabet.pack(data, start, groups, packed)) {
      System.arraycopy(data, end - odd, packed, packedBytes, odd);
      end = start - 1;
      putByte(alphabet.symbols().length);
      putBytes(alphabet.symbols(), 0, alphabet.symbols().length);
      putBytes(packed, 0, packedBytes + odd);
    }
  }

  void putInts(int[] values, int from, int to) {
    if (from < to && Arrays.equals(values, from, to - 1, values, from + 1, to)) {
      putByte(0);
      putLong(values[from]);
      return;
    }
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
    int bits = Long.SIZE - Long.numberOfLeadingZeros(most - least);
    bits = bits > Block.MOST_PACKED_BITS ? Long.SIZE : bits;
    putByte(bits);
    putLong(least);
    int bytes = Block.packedBytes(to - from, bits);
    pack(values, from, to, least, bits, room(Math.addExact(bytes, Long.BYTES)), end);
    end += bytes;
  }

  /**
   * Stores a word for each value, or for two that fit one, and carries the bits that fill no whole
   * byte over to the next.
   */
  private static void pack(
      long[] values, int from, int to, long least, int bits, byte[] out, int at) {
    boolean pairs = 2 * bits <= Block.MOST_PACKED_BITS;
    long carried = 0;
    int carriedBits = 0;
    int width = pairs ? 2 * bits : bits;
    for (int i = from; i < to; i++) {
      long next = values[i] - least;
      if (pairs && ++i < to) {
        next |= (values[i] - least) << bits;
      }
      long word = carried | next << carriedBits;
      Block.WORDS.set(out, at, word);
      int filled = carriedBits + width;
      at += filled >>> 3;
      carriedBits = filled & 7;
      carried = (word >>> (filled & -Byte.SIZE)) & ((1L << carriedBits) - 1);
    }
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
