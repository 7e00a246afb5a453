package io.lockstep.spark.scan.parquet;

import io.lockstep.spark.columns.Column;
import io.lockstep.spark.columns.LongColumn;

/** DELTA_BINARY_PACKED: blocks of miniblocks, each of differences packed at its own width. */
final class DeltaValues implements Values {
  /** Two such values lie within one word, wherever in a byte they start. */
  private static final int PAIRED_BITS = 28;

  private final PageBytes in;
  private final boolean narrow;
  private final int miniblocks;
  private final int miniblockValues;
  private long valuesLeft;
  private long value;
  private boolean started;

  private long leastDelta;
  private int widths;
  private int miniblock;
  private int width;
  private int left;
  private long bit;

  DeltaValues(PageBytes in, boolean narrow) {
    long blockValues = in.readVarint();
    long parts = in.readVarint();
    PageBytes.require(
        blockValues > 0
            && blockValues <= Integer.MAX_VALUE
            && parts > 0
            && parts <= blockValues
            && blockValues % (8 * parts) == 0,
        "a delta block has an impossible size");
    this.in = in;
    this.narrow = narrow;
    this.miniblocks = (int) parts;
    this.miniblockValues = (int) (blockValues / parts);
    this.miniblock = miniblocks;
    this.valuesLeft = in.readVarint();
    this.value = in.readZigZag();
  }

  @Override
  public void read(Column into, int count) {
    PageBytes.require(count <= valuesLeft, "a page has too few values");
    int start = into.size();
    int end = start + count;
    long[] out = ((LongColumn) into).extend(count);
    int at = start;
    if (!started && count > 0) {
      started = true;
      out[at++] = value;
      valuesLeft--;
    }
    for (int step; at < end; at += step) {
      if (left == 0) {
        startMiniblock();
      }
      step = Math.min(left, end - at);
      unpack(out, at, at + step);
      left -= step;
      valuesLeft -= step;
    }
    for (int i = start; narrow && i < end; i++) {
      out[i] = (int) out[i];
    }
  }

  /**
   * Each block starts with its least difference. That is the real one unless some value wraps
   * around.
   */
  @Override
  public long leastStep() {
    assert !started;
    PageBytes blocks = in.copy();
    long least = Long.MAX_VALUE;
    double ceiling = (double) value;
    for (long rest = valuesLeft - 1; rest > 0 && least >= 0; ) {
      long step = blocks.readZigZag();
      int firstWidth = blocks.take(miniblocks);
      for (int part = 0; part < miniblocks && rest > 0; part++, rest -= miniblockValues) {
        int bits = blocks.data[firstWidth + part] & 0xFF;
        long count = Math.min(miniblockValues, rest);
        blocks.take((count * bits + 7) / 8);
        ceiling += count * (step + Math.scalb(1.0, bits));
      }
      least = Math.min(least, step);
    }
    // Half of a long's range leaves room for the doubles' rounding.
    boolean inRange =
        narrow ? value >= Integer.MIN_VALUE && ceiling <= Integer.MAX_VALUE : ceiling < 0x1p62;
    return inRange ? least : -1;
  }

  private void startMiniblock() {
    if (miniblock == miniblocks) {
      leastDelta = in.readZigZag();
      widths = in.take(miniblocks);
      miniblock = 0;
    }
    width = in.data[widths + miniblock++] & 0xFF;
    PageBytes.require(width <= Long.SIZE, "a bit width is over 64");
    left = (int) Math.min(miniblockValues, valuesLeft);
    bit = 8L * in.take(((long) left * width + 7) / 8);
  }

  private void unpack(long[] out, int from, int to) {
    byte[] data = in.data;
    int bits = width;
    long mask = bits == Long.SIZE ? -1 : (1L << bits) - 1;
    long least = leastDelta;
    long sum = value;
    long next = bit;
    int i = from;
    for (; bits <= PAIRED_BITS && i < to - 1; i += 2, next += 2L * bits) {
      long pair = PageBytes.longAt(data, (int) (next >>> 3)) >>> (next & 7);
      sum += least + (pair & mask);
      out[i] = sum;
      sum += least + ((pair >>> bits) & mask);
      out[i + 1] = sum;
    }
    for (; i < to; i++, next += bits) {
      int offset = (int) (next >>> 3);
      long delta = PageBytes.longAt(data, offset) >>> (next & 7);
      if (bits > 56) {
        delta |= PageBytes.longAt(data, offset + Long.BYTES) << 1 << (63 - (next & 7));
      }
      sum += least + (delta & mask);
      out[i] = sum;
    }
    value = sum;
    bit = next;
  }
}
