package io.lockstep.kernels.keys;

import java.lang.invoke.MethodHandles;
import java.lang.invoke.VarHandle;
import java.nio.ByteOrder;
import java.util.Arrays;

/** Keys that order as unsigned byte strings, each a range of one array. */
public final class ByteKeys extends Keys {
  private static final VarHandle WORDS =
      MethodHandles.byteArrayViewVarHandle(long[].class, ByteOrder.BIG_ENDIAN);

  private static final VarHandle RAW_WORDS =
      MethodHandles.byteArrayViewVarHandle(long[].class, ByteOrder.nativeOrder());
  private static final int PAIR = 2 * Long.BYTES;
  private static final long ODD = 0x9E3779B97F4A7C15L;
  private static final long OTHER_ODD = 0xC2B2AE3D27D4EB4FL;

  private byte[] data = new byte[0];
  private int[] starts = new int[1];
  private int[] lengths = new int[1];

  /** The length of every key, where that is known without reading them all, and otherwise 0. */
  private int knownWidth;

  /** Backs {@link #data} when keys are copied and not just pointed to. */
  private byte[] copies = new byte[0];

  public void wrap(byte[] data, int[] starts, int[] lengths, byte[] nulls, boolean mayHaveNulls) {
    this.data = data;
    this.starts = starts;
    this.lengths = lengths;
    this.nulls = nulls;
    this.mayHaveNulls = mayHaveNulls;
    this.knownWidth = 0;
  }

  /** Promises that each of the wrapped keys has this length, unless that is 0. */
  public void promiseWidth(int width) {
    knownWidth = width;
  }

  @Override
  public ByteKeys newBuffer() {
    return new ByteKeys();
  }

  @Override
  int compareValues(int row, Keys other, int otherRow) {
    ByteKeys that = (ByteKeys) other;
    int start = starts[row];
    int otherStart = that.starts[otherRow];
    int length = lengths[row];
    int otherLength = that.lengths[otherRow];
    int shared = Math.min(length, otherLength);
    if (shared > PAIR
        && (long) RAW_WORDS.get(data, start) == (long) RAW_WORDS.get(that.data, otherStart)) {
      return Arrays.compareUnsigned(
          data, start, start + length, that.data, otherStart, otherStart + otherLength);
    }
    int at = 0;
    for (; at + Long.BYTES <= shared; at += Long.BYTES) {
      long word = (long) WORDS.get(data, start + at);
      long otherWord = (long) WORDS.get(that.data, otherStart + at);
      if (word != otherWord) {
        return Long.compareUnsigned(word, otherWord);
      }
    }
    int order =
        Long.compareUnsigned(
            word(start + at, shared - at), that.word(otherStart + at, shared - at));
    return order != 0 ? order : length - otherLength;
  }

  /** Up to eight bytes at the top of a long, the rest zero. */
  private long word(int start, int length) {
    if (start + Long.BYTES <= data.length) {
      int halfBits = Math.min(length, Long.BYTES) * 4;
      return (long) WORDS.get(data, start) & ~(-1L >>> halfBits >>> halfBits);
    }
    long word = 0;
    for (int i = 0; i < length; i++) {
      word |= (data[start + i] & 0xFFL) << (56 - 8 * i);
    }
    return word;
  }

  @Override
  public int sharedBytes(int row, Keys other, int otherRow) {
    ByteKeys that = (ByteKeys) other;
    int start = starts[row];
    int otherStart = that.starts[otherRow];
    int mismatch =
        Arrays.mismatch(
            data,
            start,
            start + lengths[row],
            that.data,
            otherStart,
            otherStart + that.lengths[otherRow]);
    return mismatch < 0 ? lengths[row] : mismatch;
  }

  @Override
  public long[] prefixes(int from, int to, int sharedBytes, long[] scratch) {
    for (int row = from; row < to; row++) {
      scratch[row] = word(starts[row] + sharedBytes, lengths[row] - sharedBytes) ^ Long.MIN_VALUE;
    }
    return scratch;
  }

  @Override
  int valueWidth(int from, int to) {
    boolean same = knownWidth > 0 || Arrays.equals(lengths, from, to - 1, lengths, from + 1, to);
    return same ? lengths[from] : -1;
  }

  @Override
  int endOfAscent(int from, int to) {
    int row = endOfAscentInTwoWords(from, to);
    while (row < to && compareValues(row - 1, this, row) < 0) {
      row++;
    }
    return row;
  }

  /** Reads each key once, for as long as its first sixteen bytes are above the last key's. */
  private int endOfAscentInTwoWords(int from, int to) {
    long lastHigh = 0;
    long lastLow = 0;
    for (int row = from; row < to; row++) {
      int start = starts[row];
      int length = lengths[row];
      long high = word(start, length) ^ Long.MIN_VALUE;
      long low = word(start + Long.BYTES, Math.max(0, length - Long.BYTES)) ^ Long.MIN_VALUE;
      if ((high < lastHigh || (high == lastHigh && low <= lastLow)) && row > from) {
        return row;
      }
      lastHigh = high;
      lastLow = low;
    }
    return to;
  }

  /**
   * Whether each of the listed rows has the value of the other's row that {@code matches} names.
   */
  public boolean allEqual(int[] rows, int count, ByteKeys that, int[] matches) {
    long differences = 0;
    if (knownWidth >= Long.BYTES && knownWidth == that.knownWidth) {
      for (int offset = 0; offset < knownWidth; offset += 2 * PAIR) {
        differences |= differencesAt(offset, rows, count, that, matches);
      }
    } else {
      for (int i = 0; i < count; i++) {
        differences |= difference(rows[i], that, matches[rows[i]]);
      }
    }
    return differences == 0;
  }

  /** Those of four words of each row. A word that would pass the end is the last one again. */
  private long differencesAt(int offset, int[] rows, int count, ByteKeys that, int[] matches) {
    int last = knownWidth - Long.BYTES;
    int first = Math.min(offset, last);
    int second = Math.min(offset + Long.BYTES, last) - first;
    int third = Math.min(offset + PAIR, last) - first;
    int fourth = Math.min(offset + PAIR + Long.BYTES, last) - first;
    byte[] ours = data;
    byte[] theirs = that.data;
    long differences = 0;
    for (int i = 0; i < count; i++) {
      int start = starts[rows[i]] + first;
      int other = that.starts[matches[rows[i]]] + first;
      differences |=
          difference(ours, start, theirs, other, second)
              | difference(ours, start + third, theirs, other + third, fourth - third);
    }
    return differences;
  }

  @Override
  public boolean sameValue(int row, Keys other, int otherRow) {
    return difference(row, (ByteKeys) other, otherRow) == 0;
  }

  /** 0 only if the values are equal. No branch depends on their bytes. */
  private long difference(int row, ByteKeys that, int otherRow) {
    int length = lengths[row];
    if (length != that.lengths[otherRow]) {
      return 1;
    }
    int start = starts[row];
    int otherStart = that.starts[otherRow];
    if (length < Long.BYTES) {
      return word(start, length) ^ that.word(otherStart, length);
    }
    byte[] ours = data;
    byte[] theirs = that.data;
    long differences = 0;
    for (int at = 0; length - at > PAIR; at += PAIR) {
      differences |= difference(ours, start + at, theirs, otherStart + at, Long.BYTES);
    }
    int last = Math.max(0, length - PAIR);
    return differences
        | difference(ours, start + last, theirs, otherStart + last, length - Long.BYTES - last);
  }

  /** That of two words, the second of which lies a step after the first. */
  private static long difference(byte[] ours, int start, byte[] theirs, int otherStart, int step) {
    return ((long) RAW_WORDS.get(ours, start) ^ (long) RAW_WORDS.get(theirs, otherStart))
        | ((long) RAW_WORDS.get(ours, start + step)
            ^ (long) RAW_WORDS.get(theirs, otherStart + step));
  }

  /**
   * Brings the values that {@link #allEqual} would read into the cache, where their lengths would
   * make it wait for each. Returns a sum of their bytes, so that the reads are kept.
   */
  public int touch(int[] rows, int count, int[] matches) {
    int sum = 0;
    for (int i = 0; knownWidth == 0 && i < count; i++) {
      int row = matches[rows[i]];
      sum += lengths[row] == 0 ? 0 : data[starts[row]] + data[starts[row] + lengths[row] - 1];
    }
    return sum;
  }

  @Override
  void gatherValues(Keys source, int[] rows, int count) {
    ByteKeys from = (ByteKeys) source;
    data = from.data;
    knownWidth = from.knownWidth;
    starts = Buffers.atLeast(starts, count);
    lengths = Buffers.atLeast(lengths, count);
    for (int i = 0; i < count; i++) {
      starts[i] = from.starts[rows[i]];
      lengths[i] = from.lengths[rows[i]];
    }
  }

  @Override
  void interleaveValues(Keys left, int[] leftRows, Keys right, int[] rightRows, int count) {
    starts = Buffers.atLeast(starts, count);
    lengths = Buffers.atLeast(lengths, count);
    int end = 0;
    for (int i = 0; i < count; i++) {
      boolean padded = leftRows[i] < 0;
      if (i > 0 && !padded && leftRows[i] == leftRows[i - 1]) {
        starts[i] = starts[i - 1];
        lengths[i] = lengths[i - 1];
        continue;
      }
      ByteKeys from = (ByteKeys) (padded ? right : left);
      int row = padded ? rightRows[i] : leftRows[i];
      int length = from.lengths[row];
      copies = Buffers.atLeast(copies, Math.addExact(end, length));
      System.arraycopy(from.data, from.starts[row], copies, end, length);
      starts[i] = end;
      lengths[i] = length;
      end += length;
    }
    data = copies;
    knownWidth = 0;
  }

  @Override
  public void hash(int from, int to, long seed, long[] out) {
    byte[] in = data;
    for (int row = from; row < to; row++) {
      int start = starts[row];
      int length = lengths[row];
      int end = start + length;
      long hash = seed + length;
      if (length < Long.BYTES) {
        hash = hash * ODD ^ word(start, length);
      } else {
        for (; end - start > PAIR; start += PAIR) {
          hash = absorb(hash, in, start, start + Long.BYTES);
        }
        hash = absorb(hash, in, Math.min(start, end - Long.BYTES), end - Long.BYTES);
      }
      out[row - from] = hash;
    }
    mix(out, to - from, 0);
  }

  /** Only one multiplication waits for the hash so far. */
  private static long absorb(long hash, byte[] in, int first, int second) {
    long one = (hash ^ (long) RAW_WORDS.get(in, first)) * ODD;
    long other = (long) RAW_WORDS.get(in, second) * OTHER_ODD;
    return (one ^ (one >>> 29)) + Long.rotateLeft(other, 31);
  }
}
