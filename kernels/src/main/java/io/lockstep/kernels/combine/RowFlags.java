package io.lockstep.kernels.combine;

import io.lockstep.kernels.keys.Buffers;
import java.util.Arrays;

/** One bit for each row in a sliding range of a lane, by the row's number in the whole lane. */
final class RowFlags {
  private long[] words = new long[0];
  private long firstWord;

  /** Forgets the rows before {@code from} and makes room up to {@code to}. */
  void slide(long from, long to) {
    int dropped = (int) Math.min((from >>> 6) - firstWord, words.length);
    // Waiting until half can go keeps the copying linear after a very long run.
    if (dropped > 0 && dropped >= words.length / 2) {
      System.arraycopy(words, dropped, words, 0, words.length - dropped);
      Arrays.fill(words, words.length - dropped, words.length, 0);
      firstWord = from >>> 6;
    }
    words = Buffers.atLeast(words, Math.toIntExact((to >>> 6) - firstWord + 1));
  }

  void set(long row) {
    words[(int) ((row >>> 6) - firstWord)] |= 1L << row;
  }

  int bit(long row) {
    return (int) (words[(int) ((row >>> 6) - firstWord)] >>> row) & 1;
  }
}
