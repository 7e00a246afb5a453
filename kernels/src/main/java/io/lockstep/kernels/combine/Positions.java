package io.lockstep.kernels.combine;

import io.lockstep.kernels.keys.Buffers;
import java.util.stream.IntStream;

/** Row numbers, with -1 for a row that is padded with NULLs. The array is never empty. */
public final class Positions {
  private static volatile int[] ascending = IntStream.range(0, 1 << 13).toArray();

  private int[] buffer = new int[1];
  private int[] rows = buffer;
  private boolean identity;
  private boolean padded;

  /** The positions, to be read only. */
  public int[] rows() {
    return rows;
  }

  /** Whether position {@code i} is {@code i} throughout. */
  public boolean isIdentity() {
    return identity;
  }

  /** False only if no position is -1. */
  public boolean mayBePadded() {
    return padded;
  }

  /** Returns room for positions that the caller writes. */
  public int[] write(int count, boolean mayBePadded) {
    buffer = Buffers.atLeast(buffer, count);
    rows = buffer;
    identity = false;
    padded = mayBePadded;
    return buffer;
  }

  /** Becomes positions that the caller leaves as they are while these are in use. */
  void share(int[] positions, boolean mayBePadded) {
    rows = positions;
    identity = false;
    padded = mayBePadded;
  }

  /** Replaces each of the first positions, unless it is -1, by the table's entry for it. */
  public void translate(int[] table, int count) {
    lookUp(rows, padded, table, write(count, padded), count);
  }

  /** Becomes the rows {@code [from, from + count)}. */
  public void setRange(int from, int count) {
    int[] shared = ascending;
    if (shared.length < from + count) {
      shared = IntStream.range(0, 2 * (from + count)).toArray();
      ascending = shared;
    }
    if (from == 0) {
      rows = shared;
      identity = true;
      padded = false;
    } else {
      System.arraycopy(shared, from, write(count, false), 0, count);
    }
  }

  /** Becomes {@code inner[outer[i]]}. {@code outer} may be this; {@code inner} may be shared. */
  void compose(Positions outer, Positions inner, int count) {
    if (outer.identity) {
      rows = inner.rows;
      identity = inner.identity;
      padded = inner.padded;
      return;
    }
    if (inner.identity && outer == this) {
      return;
    }
    lookUp(outer.rows, outer.padded, inner.rows, write(count, outer.padded || inner.padded), count);
  }

  private static void lookUp(
      int[] outerRows, boolean outerPadded, int[] innerRows, int[] out, int count) {
    if (outerPadded) {
      for (int i = 0; i < count; i++) {
        int row = outerRows[i];
        out[i] = innerRows[Math.max(row, 0)] | (row >> 31);
      }
    } else {
      for (int i = 0; i < count; i++) {
        out[i] = innerRows[outerRows[i]];
      }
    }
  }
}
