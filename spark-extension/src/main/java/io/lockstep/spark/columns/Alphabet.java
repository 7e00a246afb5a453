package io.lockstep.spark.columns;

import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.LongBuffer;

/**
 * Some ASCII symbols, and a way to pack text of those into as many bits a symbol as they need. A
 * symbol's code is what is left of it when the gaps below it are closed. Eight symbols are taken at
 * a time, as a word, in passes that the compiler vectorises.
 */
final class Alphabet {
  /** Eight symbols make as many whole bytes as each has bits. */
  static final int GROUP = 8;

  /** The size of the scratch array that is passed in. */
  static final int STEP_GROUPS = 1024;

  static final int ASCII = 128;

  private static final long LOW_BITS = 0x0101010101010101L;
  private static final long HIGH_BITS = 0x8080808080808080L;

  /** A bit at the start of every second field of 8, of 16 and of 32 bits. */
  private static final long[] EVEN_FIELDS = {0x0001000100010001L, 0x0000000100000001L, 1};

  /** The first and the last symbol of each range, in ascending order. */
  private final byte[] ranges;

  private final int bits;

  Alphabet(byte[] ranges) {
    int symbols = 0;
    for (int i = 0; i < ranges.length; i += 2) {
      symbols += ranges[i + 1] + 1 - ranges[i];
    }
    this.ranges = ranges;
    this.bits = bitsFor(symbols);
  }

  static int bitsFor(int symbols) {
    return Integer.SIZE - Integer.numberOfLeadingZeros(symbols - 1);
  }

  byte[] ranges() {
    return ranges;
  }

  int packedBytes(int groups) {
    return groups * bits;
  }

  /** Packs whole groups, unless one has another symbol. It writes up to a word past their end. */
  boolean pack(byte[] text, int from, int groups, byte[] out, int at, long[] words) {
    LongBuffer in = wordsOf(text, from, groups);
    for (int done = 0; done < groups; done += STEP_GROUPS) {
      int count = Math.min(STEP_GROUPS, groups - done);
      in.get(words, 0, count);
      for (int gap = ranges.length; gap >= 0; gap -= 2) {
        closeGap(words, count, gapStart(gap), gap == ranges.length ? ASCII : ranges[gap]);
      }
      if (anyIsMarked(words, count)) {
        return false;
      }
      for (int level = 0; level < EVEN_FIELDS.length; level++) {
        squeeze(words, count, codeBits(level), (Byte.SIZE - bits) << level);
      }
      store(words, count, out, at + done * bits, bits);
    }
    return true;
  }

  void unpack(byte[] in, int from, int groups, byte[] text, int at, long[] words) {
    LongBuffer out = wordsOf(text, at, groups);
    for (int done = 0; done < groups; done += STEP_GROUPS) {
      int count = Math.min(STEP_GROUPS, groups - done);
      load(in, from + done * bits, bits, words, count);
      for (int level = EVEN_FIELDS.length - 1; level >= 0; level--) {
        spread(
            words,
            count,
            codeBits(level),
            codeBits(level) << (Byte.SIZE << level),
            (Byte.SIZE - bits) << level);
      }
      for (int gap = 0; gap < ranges.length; gap += 2) {
        openGap(words, count, gapStart(gap), ranges[gap]);
      }
      out.put(words, 0, count);
    }
  }

  private static LongBuffer wordsOf(byte[] text, int from, int groups) {
    return ByteBuffer.wrap(text, from, groups * GROUP)
        .order(ByteOrder.LITTLE_ENDIAN)
        .asLongBuffer();
  }

  private int gapStart(int gap) {
    return gap == 0 ? 0 : ranges[gap - 1] + 1;
  }

  /** The bits that codes take in every second field of a level. */
  private long codeBits(int level) {
    return ((1L << (bits << level)) - 1) * EVEN_FIELDS[level];
  }

  /** Marks a byte within the gap by its top bit, which stays set. */
  private static void closeGap(long[] words, int count, int start, int end) {
    long toStart = (ASCII - start) * LOW_BITS;
    long toEnd = (ASCII - end) * LOW_BITS;
    long size = (end - start) * LOW_BITS;
    for (int i = 0; i < count; i++) {
      long word = words[i];
      long above = (word + toEnd) & HIGH_BITS;
      words[i] =
          (word - (size & (above - (above >>> 7))))
              | ((((word + toStart) ^ above) | word) & HIGH_BITS);
    }
  }

  private static void openGap(long[] words, int count, int start, int end) {
    long toStart = (ASCII - start) * LOW_BITS;
    long size = (end - start) * LOW_BITS;
    for (int i = 0; i < count; i++) {
      long above = (words[i] + toStart) & HIGH_BITS;
      words[i] += size & (above - (above >>> 7));
    }
  }

  private static boolean anyIsMarked(long[] words, int count) {
    long all = 0;
    for (int i = 0; i < count; i++) {
      all |= words[i];
    }
    return (all & HIGH_BITS) != 0;
  }

  /** Moves the codes of each odd field down to those of the even one. */
  private static void squeeze(long[] words, int count, long even, int shift) {
    for (int i = 0; i < count; i++) {
      long staying = words[i] & even;
      words[i] = staying | (words[i] ^ staying) >>> shift;
    }
  }

  private static void spread(long[] words, int count, long even, long odd, int shift) {
    for (int i = 0; i < count; i++) {
      words[i] = (words[i] & even) | (words[i] << shift & odd);
    }
  }

  private static void store(long[] words, int count, byte[] out, int at, int stride) {
    for (int i = 0; i < count; i++, at += stride) {
      Block.WORDS.set(out, at, words[i]);
    }
  }

  private static void load(byte[] in, int at, int stride, long[] words, int count) {
    for (int i = 0; i < count; i++, at += stride) {
      words[i] = (long) Block.WORDS.get(in, at);
    }
  }
}
