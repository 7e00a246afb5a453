package io.lockstep.spark.columns;

import java.io.ByteArrayOutputStream;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.Comparator;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Finds out whether a column's text draws at random on few symbols, as digests, UUIDs and serial
 * numbers do. Spark's compressor is slow on such text and gains almost nothing. Text that repeats
 * itself is left to that compressor.
 */
final class TextSample {
  private static final int MOST_SYMBOLS = 64;

  /** Each costs a pass over the text. */
  private static final int MOST_GAPS = 6;

  private static final int SAMPLE_BYTES = 512;
  private static final int SAMPLE_BITS = 9;
  private static final int TEXTS_PER_SAMPLE = 64;

  private record Gap(int start, int end) {
    int size() {
      return end - start;
    }
  }

  /** What the last sample showed, and for how many more texts that is taken to hold. */
  private @Nullable Alphabet alphabet;

  private int trusted;

  /** An alphabet that probably has the text's symbols, or null if it is not worth packing. */
  @Nullable Alphabet alphabetFor(byte[] text, int from, int length) {
    if (length < SAMPLE_BYTES + Long.BYTES) {
      return null;
    }
    if (trusted-- == 0) {
      alphabet = repeatsItself(text, from) ? null : sample(text, from);
      trusted = TEXTS_PER_SAMPLE;
    }
    return alphabet;
  }

  /** Has the next text sampled. */
  void distrust() {
    trusted = 0;
  }

  private static boolean repeatsItself(byte[] text, int from) {
    long[] seen = new long[1 << SAMPLE_BITS];
    int repeats = 0;
    for (int i = from; i < from + SAMPLE_BYTES; i++) {
      long word = (long) Block.WORDS.get(text, i);
      int slot = (int) ((word * 0x9E3779B97F4A7C15L) >>> (Long.SIZE - SAMPLE_BITS));
      repeats += seen[slot] == word ? 1 : 0;
      seen[slot] = word;
    }
    return repeats > SAMPLE_BYTES / 8;
  }

  private static @Nullable Alphabet sample(byte[] text, int from) {
    BitSet symbols = new BitSet();
    for (int i = from; i < from + SAMPLE_BYTES; i++) {
      symbols.set(text[i] & 0xFF);
    }
    List<Gap> gaps = gapsIn(symbols);
    gaps.sort(Comparator.comparingInt(Gap::size));
    int left = gaps.size();
    for (Gap gap : gaps) {
      int count = symbols.cardinality();
      if (left-- > MOST_GAPS || Alphabet.bitsFor(count + gap.size()) == Alphabet.bitsFor(count)) {
        symbols.set(gap.start, gap.end);
      }
    }
    return symbols.length() > Alphabet.ASCII || symbols.cardinality() > MOST_SYMBOLS
        ? null
        : new Alphabet(rangesOf(symbols));
  }

  private static List<Gap> gapsIn(BitSet symbols) {
    List<Gap> gaps = new ArrayList<>();
    for (int start = symbols.nextClearBit(symbols.nextSetBit(0)); start < symbols.length(); ) {
      int end = symbols.nextSetBit(start);
      gaps.add(new Gap(start, end));
      start = symbols.nextClearBit(end);
    }
    return gaps;
  }

  private static byte[] rangesOf(BitSet symbols) {
    ByteArrayOutputStream ranges = new ByteArrayOutputStream();
    ranges.write(symbols.nextSetBit(0));
    for (Gap gap : gapsIn(symbols)) {
      ranges.write(gap.start - 1);
      ranges.write(gap.end);
    }
    ranges.write(symbols.length() - 1);
    return ranges.toByteArray();
  }
}
