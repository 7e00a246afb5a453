package io.lockstep.spark.columns;

/**
 * Copies a value to the end of a buffer. For a short one, a few words beat a call to {@code
 * arraycopy}.
 */
final class ShortCopy {
  private static final int WORD = Long.BYTES;
  private static final int PAIR = 2 * WORD;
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

  /**
   * Copies the values {@code rows[from]} onwards of an array in which they lie a stride apart. The
   * words are moved here, as a call that values of other lengths have shaped is not inlined.
   */
  static void copyEach(
      byte[] source, int stride, int[] rows, int from, byte[] out, int at, int length, int count) {
    if (length < PAIR || length > LONGEST) {
      for (int i = from; i < from + count; i++, at += length) {
        copy(source, rows[i] * stride, out, at, length);
      }
      return;
    }
    int last = length - PAIR;
    for (int i = from; i < from + count; i++, at += length) {
      int start = rows[i] * stride;
      Block.WORDS.set(out, at, (long) Block.WORDS.get(source, start));
      Block.WORDS.set(out, at + WORD, (long) Block.WORDS.get(source, start + WORD));
      if (last > PAIR) {
        copyPair(source, start + PAIR, out, at + PAIR);
      }
      Block.WORDS.set(out, at + last, (long) Block.WORDS.get(source, start + last));
      Block.WORDS.set(out, at + last + WORD, (long) Block.WORDS.get(source, start + last + WORD));
    }
  }

  private static void copyPair(byte[] source, int start, byte[] out, int at) {
    long first = (long) Block.WORDS.get(source, start);
    long second = (long) Block.WORDS.get(source, start + WORD);
    Block.WORDS.set(out, at, first);
    Block.WORDS.set(out, at + WORD, second);
  }
}
