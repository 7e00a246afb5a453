package io.lockstep.benchmarks.kernel;

import io.lockstep.kernels.keys.Buffers;
import io.lockstep.kernels.keys.LongKeys;
import io.lockstep.kernels.merge.Lane;

/** A lane of unique keys in an array. */
final class ArrayLane implements Lane {
  private static final byte[] NO_NULLS = new byte[0];

  private final LongKeys keys = new LongKeys();
  private final long[] values;
  private final int step;
  private long[] copy = new long[0];
  private int start;
  private int end;

  /** Adds that many rows at a time. A window of the whole array is read in place. */
  ArrayLane(long[] values, int step) {
    this.values = values;
    this.step = step;
  }

  @Override
  public LongKeys keys() {
    return keys;
  }

  @Override
  public int size() {
    return end - start;
  }

  @Override
  public boolean hasRoom(int from) {
    return size() - from <= 1;
  }

  @Override
  public boolean advance(int dropped) {
    int before = end;
    start += dropped;
    end += Math.min(values.length - end, step);
    if (start > 0) {
      copy = Buffers.atLeast(copy, size());
      System.arraycopy(values, start, copy, 0, size());
    }
    keys.wrap(start > 0 ? copy : values, NO_NULLS, false);
    keys.declareDistinct();
    return end > before;
  }

  @Override
  public void record(int from) {
    throw new UnsupportedOperationException("Unique keys make no long run");
  }

  @Override
  public void rewind() {
    record(0);
  }

  @Override
  public void stopRecording() {}
}
