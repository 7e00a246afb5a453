package io.lockstep.spark.columns;

import io.lockstep.kernels.keys.Buffers;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;

/**
 * Encodes rows as a {@link Block}. Numbers are stored as their distance from the least, in as many
 * bits as the largest needs.
 */
final class BlockWriter {
  private byte[] data = new byte[0];

  /** For each text column of a block. */
  private final List<TextSample> samples = new ArrayList<>();

  private int texts;
  private byte[] joined = new byte[0];
  private int end;
  private long[] scratch = new long[0];

  /** A range of the batch's rows, valid until the next is encoded. */
  Block encode(Batch batch, int from, int to, int slice) {
    end = 0;
    texts = 0;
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
    return (long) data.length + joined.length + (long) scratch.length * Long.BYTES;
  }

  void putByte(int value) {
    room(1)[end++] = (byte) value;
  }

  void putBytes(byte[] bytes, int from, int count) {
    System.arraycopy(bytes, from, room(count), end, count);
    end += count;
  }

  /**
   * Writes the number of an alphabet's bounds or 0, those, the packed groups, and the other bytes
   * as they are.
   */
  void putText(byte[] text, int from, int length) {
    if (texts == samples.size()) {
      samples.add(new TextSample());
    }
    TextSample sample = samples.get(texts++);
    Alphabet alphabet = sample.alphabetFor(text, from, length);
    int start = end;
    if (alphabet == null || !tryToPack(alphabet, text, from, length)) {
      if (alphabet != null) {
        sample.distrust();
      }
      end = start;
      putByte(0);
      putBytes(text, from, length);
    }
  }

  private boolean tryToPack(Alphabet alphabet, byte[] text, int from, int length) {
    putByte(alphabet.ranges().length);
    putBytes(alphabet.ranges(), 0, alphabet.ranges().length);
    int groups = length / Alphabet.GROUP;
    scratch = Buffers.atLeast(scratch, Alphabet.STEP_GROUPS);
    if (!alphabet.pack(
        text, from, groups, room(alphabet.packedBytes(groups) + Long.BYTES), end, scratch)) {
      return false;
    }
    end += alphabet.packedBytes(groups);
    putBytes(text, from + groups * Alphabet.GROUP, length % Alphabet.GROUP);
    return true;
  }

  /** The same for some ranges, of that many bytes in all, end to end. */
  void putText(byte[] source, int[] starts, int[] lengths, int from, int to, int bytes) {
    joined = Buffers.atLeast(joined, bytes);
    for (int row = from, at = 0; row < to; at += lengths[row++]) {
      ShortCopy.copy(source, starts[row], joined, at, lengths[row]);
    }
    putText(joined, 0, bytes);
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
