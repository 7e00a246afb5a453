package io.lockstep.kernels.keys;

/** Keys that order as signed longs. */
public final class LongKeys extends Keys {
  long[] values = new long[1];
  private long version;
  private long distinctVersion = -1;

  /** Must be called again whenever the values change. */
  public void wrap(long[] values, byte[] nulls, boolean mayHaveNulls) {
    version++;
    this.values = values;
    this.nulls = nulls;
    this.mayHaveNulls = mayHaveNulls;
  }

  public long[] values() {
    return values;
  }

  /** Spares a merge its look for repeats, until the values change. No two may be equal. */
  public void declareDistinct() {
    distinctVersion = version;
  }

  /** Whether it is known that no value repeats. */
  public boolean areDistinct() {
    return distinctVersion == version && !mayHaveNulls;
  }

  /** Changes whenever the values do. */
  public long version() {
    return version;
  }

  @Override
  public LongKeys newBuffer() {
    return new LongKeys();
  }

  @Override
  int compareValues(int row, Keys other, int otherRow) {
    return Long.compare(values[row], ((LongKeys) other).values[otherRow]);
  }

  @Override
  public boolean sameValue(int row, Keys other, int otherRow) {
    return values[row] == ((LongKeys) other).values[otherRow];
  }

  @Override
  public int differs(int row, int otherRow) {
    long difference =
        (values[row] ^ values[otherRow]) | (mayHaveNulls ? nulls[row] ^ nulls[otherRow] : 0);
    return (int) ((difference | -difference) >>> 63);
  }

  @Override
  public int sharedBytes(int row, Keys other, int otherRow) {
    return 0;
  }

  @Override
  public long[] prefixes(int from, int to, int sharedBytes, long[] scratch) {
    return values;
  }

  @Override
  int valueWidth(int from, int to) {
    return Long.BYTES;
  }

  @Override
  int endOfAscent(int from, int to) {
    long[] in = values;
    int row = from + 1;
    while (row < to && in[row - 1] < in[row]) {
      row++;
    }
    return row;
  }

  /** Asks only whether a run is longer than all before it, which is rare and so predictable. */
  @Override
  int longestRunOfValues(int from, int to) {
    long[] in = values;
    int longest = 1;
    for (int row = endOfAscent(from, to); row < to; row++) {
      if (in[row - 1] > in[row]) {
        return 0;
      }
      if (in[row - longest] == in[row]) {
        longest++;
      }
    }
    return longest;
  }

  @Override
  void gatherValues(Keys source, int[] rows, int count) {
    version++;
    long[] from = ((LongKeys) source).values;
    values = Buffers.atLeast(values, count);
    long[] to = values;
    for (int i = 0; i < count; i++) {
      to[i] = from[rows[i]];
    }
  }

  @Override
  void interleaveValues(Keys left, int[] leftRows, Keys right, int[] rightRows, int count) {
    version++;
    long[] lefts = ((LongKeys) left).values;
    long[] rights = ((LongKeys) right).values;
    values = Buffers.atLeast(values, count);
    long[] to = values;
    for (int i = 0; i < count; i++) {
      long padded = leftRows[i] >> 31;
      to[i] =
          (lefts[Math.max(leftRows[i], 0)] & ~padded)
              | (rights[Math.max(rightRows[i], 0)] & padded);
    }
  }

  /** No two keys have the same hash, and a hash table relies on that. */
  @Override
  public void hash(int from, int to, long seed, long[] out) {
    System.arraycopy(values, from, out, 0, to - from);
    mix(out, to - from, seed);
  }
}
