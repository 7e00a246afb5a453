package io.lockstep.spark.columns;

/**
 * Copies a value to the end of a buffer. For a short one, a few words beat a call to {@code
 * arraycopy}.
 */
final class ShortCopy {
  private static final int PAIR = 2 * Long.BYTES;
  private static final int LONGEST = 3 * PAIR;

  private ShortCopy() {}

  /** May also overwrite bytes that follow the copy. */
  static void copy(byte[] source, int start, byte[] out, int at, int length) {
    if (length > LONGEST || start > source.length - LONGEST || at > out.length - LONGEST) {
      System.arraycopy(source, start, out, at, length);
      return;
    }
    copyPair(source, start, out, at);
    if (length > PAIR) {
      copyPair(source, start + PAIR, out, at + PAIR);
    }
    if (length > 2 * PAIR) {
      copyPair(source, start + 2 * PAIR, out, at + 2 * PAIR);
    }
  }

  /** Copies values of one length, each of which starts a stride after the one before. */
  static void copyEach(
      byte[] source, int start, int stride, byte[] out, int at, int length, int count) {
    if (stride == length) {
      System.arraycopy(source, start, out, at, count * length);
      return;
    }
    for (int i = 0; i < count; i++, start += stride, at += length) {
      copy(source, start, out, at, length);
    }
  }

  /** Copies the values {@code rows[from]} onwards of an array of values of one length. */
  static void copyEach(
      byte[] source, int[] rows, int from, byte[] out, int at, int length, int count) {
    for (int i = from; i < from + count; i++, at += length) {
      copy(source, rows[i] * length, out, at, length);
    }
  }

  private static void copyPair(byte[] source, int start, byte[] out, int at) {
    long first = (long) Block.WORDS.get(source, start);
    long second = (long) Block.WORDS.get(source, start + Long.BYTES);
    Block.WORDS.set(out, at, first);
    Block.WORDS.set(out, at + Long.BYTES, second);
  }
}
