package io.lockstep.spark.columns;

import java.util.Arrays;

/**
 * Packs text that draws at random on few symbols, as digests, UUIDs and serial numbers do, into as
 * many bits a symbol as it needs. Spark's compressor is slow on such text and gains almost nothing.
 * Text that repeats itself is left to that compressor.
 */
final class Alphabet {
  /** Eight symbols make as many whole bytes as each has bits. */
  static final int GROUP = 8;

  private static final int MOST_SYMBOLS = 64;
  private static final int SAMPLE_BYTES = 512;
  private static final int SAMPLE_BITS = 9;

  final byte[] symbols = new byte[MOST_SYMBOLS];
  int size;

  /** By byte: its place among the symbols, or -1. */
  private final int[] codes = new int[1 << Byte.SIZE];

  private final long[] seen = new long[1 << SAMPLE_BITS];

  static int bitsFor(int symbols) {
    return Integer.SIZE - Integer.numberOfLeadingZeros(symbols - 1);
  }

  /** Takes on the symbols at the start of the text, if it looks worth packing. */
  boolean suits(byte[] text, int from, int length) {
    if (length < SAMPLE_BYTES + Long.BYTES || repeatsItself(text, from)) {
      return false;
    }
    Arrays.fill(codes, -1);
    size = 0;
    for (int i = from; i < from + SAMPLE_BYTES; i++) {
      if (codes[text[i] & 0xFF] < 0) {
        if (size == MOST_SYMBOLS) {
          return false;
        }
        codes[text[i] & 0xFF] = size;
        symbols[size++] = text[i];
      }
    }
    return true;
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
    int bits = bitsFor(size);
    long all = 0;
    for (int group = 0; group < groups; group++) {
      long word = (long) Block.WORDS.get(text, from + group * GROUP);
      long packed = 0;
      for (int i = GROUP - 1; i >= 0; i--) {
        int code = codes[(int) (word >>> (i * Byte.SIZE)) & 0xFF];
        packed = packed << bits | code;
      }
      Block.WORDS.set(out, group * bits, packed);
      all |= packed;
    }
    // A code of -1 sets every higher bit, and no later shift brings a lower one to the top.
    return all >= 0;
  }

  /** The symbols and the packed groups are both in {@code in}. */
  static void unpack(byte[] in, int symbols, int bits, int packed, int groups, byte[] out, int at) {
    int mask = (1 << bits) - 1;
    for (int group = 0; group < groups; group++) {
      long codes = (long) Block.WORDS.get(in, packed + group * bits);
      long word = 0;
      for (int i = 0; i < GROUP; i++, codes >>>= bits) {
        word |= (in[symbols + ((int) codes & mask)] & 0xFFL) << (i * Byte.SIZE);
      }
      Block.WORDS.set(out, at + group * GROUP, word);
    }
  }
}
