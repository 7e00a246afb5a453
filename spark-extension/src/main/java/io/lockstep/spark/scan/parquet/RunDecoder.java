package io.lockstep.spark.scan.parquet;

import java.util.Arrays;

/** Parquet's hybrid of repeated and bit-packed runs: levels, dictionary ids and booleans. */
final class RunDecoder {
  /** Four such values lie within one word, wherever in a byte they start. */
  private static final int NARROW_BITS = 14;

  private final PageBytes in;
  private final int width;
  private long left;
  private boolean packed;
  private int repeated;
  private long bit;

  RunDecoder(PageBytes in, int width) {
    PageBytes.require(width <= Integer.SIZE, "a bit width is over 32");
    this.in = in;
    this.width = width;
  }

  /** Bits with no run headers, as plain booleans are. */
  static RunDecoder ofBits(PageBytes in) {
    RunDecoder decoder = new RunDecoder(in, 1);
    decoder.startPacked(8L * in.remaining());
    return decoder;
  }

  /** Whether the next values are one repeated run of this. */
  boolean startsWithRun(int value, int count) {
    startRunIfNeeded();
    return !packed && repeated == value && left >= count;
  }

  /** Moves past the next values if they are such a run, and says whether they were. */
  boolean skipRun(int value, int count) {
    boolean same = startsWithRun(value, count);
    left -= same ? count : 0;
    return same;
  }

  void read(int[] out, int at, int count) {
    for (int done = at, step; done < at + count; done += step) {
      startRunIfNeeded();
      step = (int) Math.min(left, at + count - done);
      if (packed) {
        unpack(out, done, step);
      } else {
        Arrays.fill(out, done, done + step, repeated);
      }
      left -= step;
    }
  }

  private void unpack(int[] out, int at, int count) {
    byte[] data = in.data;
    int bits = width;
    long mask = (1L << bits) - 1;
    long next = bit;
    int i = at;
    if (bits <= NARROW_BITS) {
      for (; i < at + count - 3; i += 4, next += 4L * bits) {
        long word = PageBytes.longAt(data, (int) (next >>> 3)) >>> (next & 7);
        out[i] = (int) (word & mask);
        out[i + 1] = (int) ((word >>> bits) & mask);
        out[i + 2] = (int) ((word >>> (2 * bits)) & mask);
        out[i + 3] = (int) ((word >>> (3 * bits)) & mask);
      }
    }
    for (; i < at + count; i++, next += bits) {
      out[i] = (int) ((PageBytes.longAt(data, (int) (next >>> 3)) >>> (next & 7)) & mask);
    }
    bit = next;
  }

  private void startRunIfNeeded() {
    while (left == 0) {
      long header = in.readVarint();
      PageBytes.require(header >>> Integer.SIZE == 0, "a run is too long");
      if ((header & 1) == 1) {
        startPacked((header >>> 1) * 8);
      } else {
        packed = false;
        left = header >>> 1;
        repeated =
            (int) (PageBytes.longAt(in.data, in.take((width + 7) / 8)) & ((1L << width) - 1));
      }
    }
  }

  /** Some writers leave out the padding of a page's last group. */
  private void startPacked(long count) {
    long bytes = Math.min(count * width / 8, in.remaining());
    packed = true;
    left = width == 0 ? count : bytes * 8 / width;
    bit = 8L * in.take(bytes);
  }
}
