package io.lockstep.kernels.keys;

import java.util.Arrays;

/**
 * A stable sort of evenly spread longs. Each sets one of about 32 bits a row, by its place in their
 * range, and then goes where the number of set bits below its own says. The few whose bit was taken
 * are inserted afterwards.
 */
final class BitRanks {
  private static final int BITS_PER_ROW_LOG = 5;
  private static final int ROWS_PER_LATECOMER = 16;

  private long[] bits = new long[0];

  /** By word: first its latecomers, then the place of its first row. */
  private int[] starts = new int[0];

  private int[] latecomers = new int[0];
  private long least;
  private int shift;

  /**
   * Writes the rows in key order, unless too many keys are clustered or repeated. All lie within
   * the bounds.
   */
  boolean tryToSort(long[] keys, int count, long lowest, long highest, int[] rows) {
    int words = scale(count, lowest, highest);
    int late = mark(keys, count);
    if (late < 0) {
      return false;
    }
    for (int word = 0, place = 0; word < words; word++) {
      int size = starts[word] + Long.bitCount(bits[word]);
      starts[word] = place;
      place += size;
    }
    place(keys, count, rows);
    for (int i = 0; i < late; i++) {
      insert(keys, latecomers[i], rows);
    }
    return true;
  }

  private int scale(int count, long lowest, long highest) {
    least = lowest;
    int logBits = Integer.SIZE - Integer.numberOfLeadingZeros(count) + BITS_PER_ROW_LOG;
    shift = Math.max(0, Long.SIZE - Long.numberOfLeadingZeros(highest - lowest) - logBits);
    int words = (int) (bitOf(highest) >>> 6) + 1;
    bits = Buffers.atLeast(bits, words);
    starts = Buffers.atLeast(starts, words);
    Arrays.fill(bits, 0, words, 0);
    Arrays.fill(starts, 0, words, 0);
    return words;
  }

  /** Returns the number of latecomers, or -1 if there are too many in all or in one word. */
  private int mark(long[] keys, int count) {
    int most = count / ROWS_PER_LATECOMER;
    latecomers = Buffers.atLeast(latecomers, most);
    int late = 0;
    for (int row = 0; row < count; row++) {
      long bit = bitOf(keys[row]);
      int word = (int) (bit >>> 6);
      long before = bits[word];
      bits[word] = before | 1L << bit;
      if ((before >>> bit & 1) != 0) {
        if (late == most || ++starts[word] > Long.SIZE) {
          return -1;
        }
        latecomers[late++] = row;
      }
    }
    return late;
  }

  /** Backwards, so that the first row with a bit stays; and in pairs, whose loads then overlap. */
  private void place(long[] keys, int count, int[] rows) {
    Arrays.fill(rows, 0, count, -1);
    for (int row = count - 1; row >= 0; row -= 2) {
      int earlier = Math.max(row - 1, 0);
      int place = rank(bitOf(keys[row]));
      int earlierPlace = rank(bitOf(keys[earlier]));
      rows[place] = row;
      rows[earlierPlace] = earlier;
    }
  }

  /** The free places of a word, marked -1, are at its end. */
  private void insert(long[] keys, int row, int[] rows) {
    int start = starts[(int) (bitOf(keys[row]) >>> 6)];
    int place = start;
    while (rows[place] >= 0) {
      place++;
    }
    for (; place > start && keys[rows[place - 1]] > keys[row]; place--) {
      rows[place] = rows[place - 1];
    }
    rows[place] = row;
  }

  private long bitOf(long key) {
    return (key - least) >>> shift;
  }

  private int rank(long bit) {
    int word = (int) (bit >>> 6);
    return starts[word] + Long.bitCount(bits[word] & ~(-1L << bit));
  }
}
