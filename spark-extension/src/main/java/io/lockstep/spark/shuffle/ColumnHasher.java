package io.lockstep.spark.shuffle;

import io.lockstep.spark.columns.BytesColumn;
import io.lockstep.spark.columns.Column;
import io.lockstep.spark.columns.LongColumn;
import io.lockstep.spark.columns.Storage;
import java.util.Arrays;

/**
 * Spark's Murmur3 hash, of a column at a time. Each pass takes one word of every row, in a loop
 * over arrays of ints that the compiler vectorises.
 */
final class ColumnHasher {
  private static final int STEP_ROWS = 1024;

  private final int[] hashes = new int[STEP_ROWS];
  private final int[] lows = new int[STEP_ROWS];
  private final int[] highs = new int[STEP_ROWS];

  /** Replaces each row's seed by its hash. A NULL leaves it as it is. */
  void hash(Column column, int[] seeds) {
    Storage storage = Storage.of(column.dataType());
    for (int from = 0; from < column.size(); from += STEP_ROWS) {
      int count = Math.min(STEP_ROWS, column.size() - from);
      System.arraycopy(seeds, from, hashes, 0, count);
      if (column instanceof BytesColumn bytes) {
        absorbBytes(bytes, from, count);
      } else {
        absorbNumbers(
            (LongColumn) column,
            from,
            count,
            storage == Storage.LONG || storage == Storage.DECIMAL);
      }
      finish(hashes, lows, count);
      for (int i = 0; column.mayHaveNulls() && i < count; i++) {
        hashes[i] = column.isNullAt(from + i) ? seeds[from + i] : hashes[i];
      }
      System.arraycopy(hashes, 0, seeds, from, count);
    }
  }

  /** Like {@link #absorbBytes}, it leaves each value's length in {@link #lows}. */
  private void absorbNumbers(LongColumn column, int from, int count, boolean wide) {
    int[] low = lows;
    int[] high = highs;
    for (int i = 0; i < count; i++) {
      long value = column.getLong(from + i);
      low[i] = (int) value;
      high[i] = (int) (value >>> Integer.SIZE);
    }
    absorb(hashes, low, count);
    if (wide) {
      absorb(hashes, high, count);
    }
    Arrays.fill(low, 0, count, wide ? Long.BYTES : Integer.BYTES);
  }

  /** The words that all of the rows have go in passes, and what is left of each row on its own. */
  private void absorbBytes(BytesColumn column, int from, int count) {
    int shortest = Integer.MAX_VALUE;
    for (int i = 0; i < count; i++) {
      shortest = Math.min(shortest, column.length(from + i));
    }
    int done = 0;
    for (; done <= shortest - Long.BYTES; done += Long.BYTES) {
      column.readWords(from, count, done, lows, highs);
      absorb(hashes, lows, count);
      absorb(hashes, highs, count);
    }
    for (int i = 0; i < count; i++) {
      lows[i] = column.length(from + i);
      if (lows[i] > done) {
        hashes[i] = absorbRest(hashes[i], column, from + i, done);
      }
    }
  }

  /** Spark takes each byte after the last whole int as an int of its own. */
  private static int absorbRest(int hash, BytesColumn column, int row, int at) {
    int length = column.length(row);
    for (; at <= length - Integer.BYTES; at += Integer.BYTES) {
      hash = mix(hash, column.intAt(row, at));
    }
    for (; at < length; at++) {
      hash = mix(hash, column.byteAt(row, at));
    }
    return hash;
  }

  private static void absorb(int[] hashes, int[] words, int count) {
    for (int i = 0; i < count; i++) {
      hashes[i] = mix(hashes[i], words[i]);
    }
  }

  private static int mix(int hash, int word) {
    int mixed =
        Integer.rotateLeft(hash ^ (Integer.rotateLeft(word * 0xCC9E2D51, 15) * 0x1B873593), 13);
    return mixed * 5 + 0xE6546B64;
  }

  private static void finish(int[] hashes, int[] lengths, int count) {
    for (int i = 0; i < count; i++) {
      int hash = hashes[i] ^ lengths[i];
      hash = (hash ^ (hash >>> 16)) * 0x85EBCA6B;
      hash = (hash ^ (hash >>> 13)) * 0xC2B2AE35;
      hashes[i] = hash ^ (hash >>> 16);
    }
  }
}
