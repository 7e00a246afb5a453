package io.lockstep.spark.columns;

import java.util.Arrays;

/**
 * Packs text that draws at random on few symbols, as digests, UUIDs and serial numbers do, into as
 * many bits a symbol as it needs. Spark's compressor is slow on such text and gains almost nothing.
 * Text that repeats itself is left to that compressor.
 *
 * <p>Symbols are translated two at a time, by tables that last for as long as the symbols do.
 */
final class Alphabet {
  /** Eight symbols make as many whole bytes as each has bits. */
  static final int GROUP = 8;

  private static final int MOST_SYMBOLS = 64;
  private static final int SAMPLE_BYTES = 512;
  private static final int SAMPLE_BITS = 9;
  private static final int TEXTS_PER_SAMPLE = 16;
  private static final int PAIR_BITS = 2 * Byte.SIZE;
  private static final int PAIRS = 1 << PAIR_BITS;

  private final long[] seen = new long[1 << SAMPLE_BITS];
  private byte[] symbols = new byte[0];
  private int bits;

  /** What the last sample showed, and for how many more texts that is taken to hold. */
  private boolean suited;

  private int trusted;

  /** By the codes of two symbols: their bytes. */
  private char[] pairs = new char[0];

  /**
   * By two bytes: one more than their codes, or 0 if either is no symbol. Made by the first pack.
   */
  private char[] codes = new char[0];

  byte[] symbols() {
    return symbols;
  }

  int packedBytes(int groups) {
    return groups * bits;
  }

  long retainedBytes() {
    return (long) (pairs.length + codes.length) * Character.BYTES;
  }

  /** Whether the text looks worth packing. Now and then, it takes on the symbols at its start. */
  boolean suits(byte[] text, int from, int length) {
    if (length < SAMPLE_BYTES + Long.BYTES) {
      return false;
    }
    if (trusted-- == 0) {
      suited = !repeatsItself(text, from) && tryToUseSample(text, from);
      trusted = TEXTS_PER_SAMPLE;
    }
    return suited;
  }

  private boolean tryToUseSample(byte[] text, int from) {
    boolean[] used = new boolean[1 << Byte.SIZE];
    for (int i = from; i < from + SAMPLE_BYTES; i++) {
      used[text[i] & 0xFF] = true;
    }
    byte[] found = new byte[used.length];
    int count = 0;
    for (int value = 0; value < used.length; value++) {
      found[count] = (byte) value;
      count += used[value] ? 1 : 0;
    }
    if (count > MOST_SYMBOLS) {
      return false;
    }
    codes = codes.length == 0 ? new char[PAIRS] : codes;
    use(found, 0, count);
    return true;
  }

  /** Takes on the symbols in a range. */
  void use(byte[] source, int from, int count) {
    if (Arrays.equals(symbols, 0, symbols.length, source, from, from + count)) {
      return;
    }
    for (int i = 0; codes.length > 0 && i < pairs.length; i++) {
      codes[pairs[i]] = 0;
    }
    symbols = Arrays.copyOfRange(source, from, from + count);
    bits = Integer.SIZE - Integer.numberOfLeadingZeros(count - 1);
    pairs = new char[1 << (2 * bits)];
    for (int second = 0; second < count; second++) {
      for (int first = 0; first < count; first++) {
        int code = second << bits | first;
        pairs[code] = (char) (symbols[second] << Byte.SIZE | (symbols[first] & 0xFF));
        if (codes.length > 0) {
          codes[pairs[code]] = (char) (code + 1);
        }
      }
    }
  }

  private boolean repeatsItself(byte[] text, int from) {
    Arrays.fill(seen, 0);
    int repeats = 0;
    for (int i = from; i < from + SAMPLE_BYTES; i++) {
      long word = (long) Block.WORDS.get(text, i);
      int slot = (int) ((word * 0x9E3779B97F4A7C15L) >>> (Long.SIZE - SAMPLE_BITS));
      repeats += seen[slot] == word ? 1 : 0;
      seen[slot] = word;
    }
    return repeats > SAMPLE_BYTES / 8;
  }

  /** Packs whole groups, unless one has another symbol. It writes up to a word past their end. */
  boolean pack(byte[] text, int from, int groups, byte[] out) {
    char[] table = codes;
    int mask = table.length - 1;
    int shift = 2 * bits;
    long all = 0;
    int step = bits;
    for (int end = from + groups * GROUP, at = 0; from < end; from += GROUP, at += step) {
      long word = (long) Block.WORDS.get(text, from);
      long packed = table[(int) (word >>> (3 * PAIR_BITS)) & mask] - 1L;
      packed = packed << shift | (table[(int) (word >>> (2 * PAIR_BITS)) & mask] - 1);
      packed = packed << shift | (table[(int) (word >>> PAIR_BITS) & mask] - 1);
      packed = packed << shift | (table[(int) word & mask] - 1);
      Block.WORDS.set(out, at, packed);
      all |= packed;
    }
    // A code of -1 sets every higher bit, and no later shift brings a lower one to the top.
    trusted = all >= 0 ? trusted : 0;
    return all >= 0;
  }

  void unpack(byte[] in, int from, int groups, byte[] out, int at) {
    char[] table = pairs;
    int mask = table.length - 1;
    int shift = 2 * bits;
    int step = bits;
    for (int end = at + groups * GROUP; at < end; at += GROUP, from += step) {
      long packed = (long) Block.WORDS.get(in, from);
      long word = table[(int) packed & mask];
      packed >>>= shift;
      word |= (long) table[(int) packed & mask] << PAIR_BITS;
      packed >>>= shift;
      word |= (long) table[(int) packed & mask] << (2 * PAIR_BITS);
      packed >>>= shift;
      word |= (long) table[(int) packed & mask] << (3 * PAIR_BITS);
      Block.WORDS.set(out, at, word);
    }
  }
}
