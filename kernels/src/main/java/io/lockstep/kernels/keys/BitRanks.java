package io.lockstep.kernels.keys;

import java.util.Arrays;

/**
 * A stable sort of evenly spread longs. Each sets one of 16 to 32 bits a row, by its place in their
 * range, and then goes where the number of set bits below its own says. The few whose bit was taken
 * are inserted afterwards.
 */
final class BitRanks {
  private static final int BITS_PER_ROW_LOG = 4;
  private static final int MOST_BITS_LOG = 31;
  private static final int ROWS_PER_LATECOMER = 16;
  private static final int MOST_LATECOMERS_IN_WORD = 64;

  /** 32 bits, and above them first the word's latecomers, then the place of its first row. */
  private long[] words = new long[0];

  private int[] bitOfRow = new int[0];
  private int[] latecomers = new int[0];

  /**
   * Writes the rows in key order, unless too many keys are clustered or repeated. All lie within
   * the bounds.
   */
  boolean tryToSort(long[] keys, int count, long lowest, long highest, int[] rows) {
    int logBits =
        Math.min(
            MOST_BITS_LOG, Integer.SIZE - Integer.numberOfLeadingZeros(count) + BITS_PER_ROW_LOG);
    int shift = Math.max(0, Long.SIZE - Long.numberOfLeadingZeros(highest - lowest) - logBits);
    int used = (int) ((highest - lowest) >>> shift >>> 5) + 1;
    words = Buffers.atLeast(words, used);
    bitOfRow = Buffers.atLeast(bitOfRow, count);
    Arrays.fill(words, 0, used, 0);
    int late = mark(keys, count, lowest, shift);
    if (late < 0) {
      return false;
    }
    findStarts(words, used);
    place(words, bitOfRow, count, rows);
    for (int i = 0; i < late; i++) {
      insert(keys, latecomers[i], rows);
    }
    return true;
  }

  /** Returns the number of latecomers, or -1 if there are too many in all or in one word. */
  private int mark(long[] keys, int count, long lowest, int shift) {
    int most = count / ROWS_PER_LATECOMER;
    latecomers = Buffers.atLeast(latecomers, most);
    long[] table = words;
    int[] bits = bitOfRow;
    int late = 0;
    for (int row = 0; row < count; row++) {
      int bit = (int) ((keys[row] - lowest) >>> shift);
      bits[row] = bit;
      long before = table[bit >>> 5];
      long after = before | 1L << (bit & 31);
      table[bit >>> 5] = after;
      if (before == after) {
        if (late == most || before >>> 32 == MOST_LATECOMERS_IN_WORD) {
          return -1;
        }
        table[bit >>> 5] += 1L << 32;
        latecomers[late++] = row;
      }
    }
    return late;
  }

  private static void findStarts(long[] words, int used) {
    long place = 0;
    for (int i = 0; i < used; i++) {
      long word = words[i];
      words[i] = place << 32 | (word & 0xFFFFFFFFL);
      place += (word >>> 32) + Integer.bitCount((int) word);
    }
  }

  /** Backwards, so that the first row with a bit stays. */
  private static void place(long[] words, int[] bits, int count, int[] rows) {
    Arrays.fill(rows, 0, count, -1);
    for (int row = count - 1; row >= 0; row--) {
      long word = words[bits[row] >>> 5];
      rows[(int) (word >>> 32) + Integer.bitCount((int) word & ~(-1 << bits[row]))] = row;
    }
  }

  /** The free places of a word, marked -1, are at its end. */
  private void insert(long[] keys, int row, int[] rows) {
    int start = (int) (words[bitOfRow[row] >>> 5] >>> 32);
    int place = start;
    while (rows[place] >= 0) {
      place++;
    }
    for (; place > start && keys[rows[place - 1]] > keys[row]; place--) {
      rows[place] = rows[place - 1];
    }
    rows[place] = row;
  }
}
