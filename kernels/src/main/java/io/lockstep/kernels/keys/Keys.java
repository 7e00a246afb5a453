package io.lockstep.kernels.keys;

/**
 * One key for each row. An instance either wraps arrays that a lane owns or is a buffer that is
 * filled from other keys, never both.
 *
 * <p>A NULL key matches nothing but still has a place in the order: it holds a value like any other
 * (the smallest one, for a key of one column) and sorts before a key that equals it.
 */
public abstract sealed class Keys permits LongKeys, ByteKeys {
  /** 1 for a NULL key and 0 otherwise. Meaningless unless {@link #mayHaveNulls}. */
  byte[] nulls = new byte[1];

  boolean mayHaveNulls;

  /** An empty buffer for keys of this kind. */
  public abstract Keys newBuffer();

  abstract int compareValues(int row, Keys other, int otherRow);

  /** How many leading bytes two keys share that {@link #prefixes} can leave out. */
  public abstract int sharedBytes(int row, Keys other, int otherRow);

  /**
   * Longs, indexed by row, whose order never contradicts that of the keys in {@code [from, to)}.
   * Equal prefixes decide nothing. Long keys are their own prefixes, and leave {@code scratch}
   * alone.
   */
  public abstract long[] prefixes(int from, int to, int sharedBytes, long[] scratch);

  abstract void gatherValues(Keys source, int[] rows, int count);

  abstract void interleaveValues(Keys left, int[] leftRows, Keys right, int[] rightRows, int count);

  /**
   * The number of bytes in each key of a range that is not empty, or -1 if they differ or one is
   * NULL.
   */
  public final int width(int from, int to) {
    return anyNull(from, to) ? -1 : valueWidth(from, to);
  }

  abstract int valueWidth(int from, int to);

  /** Whether equal prefixes mean equal keys, among keys of one {@link #width}. */
  public static boolean prefixesDecide(int width, int sharedBytes) {
    return width >= 0 && width - sharedBytes <= Long.BYTES;
  }

  /**
   * Writes a hash of each key in {@code [from, to)} to the start of {@code out}. All of its bits
   * are mixed, and those under different seeds are unrelated.
   */
  public abstract void hash(int from, int to, long seed, long[] out);

  /** The end of the keys, from {@code from} on, whose values are each above the one before. */
  abstract int endOfAscent(int from, int to);

  /** The most equal keys in a range that is not empty, or 0 if it is not in order. */
  final int longestRun(int from, int to) {
    return anyNull(from, to) ? longestRunFrom(from + 1, to) : longestRunOfValues(from, to);
  }

  /** The same, where no key is NULL. */
  int longestRunOfValues(int from, int to) {
    return longestRunFrom(endOfAscent(from, to), to);
  }

  /** Where the keys before this row are known to ascend. */
  private int longestRunFrom(int row, int to) {
    int longest = 1;
    int run = 1;
    for (; row < to; row++) {
      int order = compare(row - 1, this, row);
      if (order > 0) {
        return 0;
      }
      run = (run & ~(order >> 31)) + 1;
      longest = Math.max(longest, run);
    }
    return longest;
  }

  /** Like {@link #compare} with 0 as its answer, but blind to NULLs. */
  public abstract boolean sameValue(int row, Keys other, int otherRow);

  /** 0 if two rows have the same key or both have none, and otherwise 1. */
  public int differs(int row, int otherRow) {
    return compare(row, this, otherRow) == 0 ? 0 : 1;
  }

  /** One to one. It works in place, as the compiler vectorises only loops that use one index. */
  static void mix(long[] values, int count, long seed) {
    for (int i = 0; i < count; i++) {
      long value = values[i] + seed;
      value = (value ^ (value >>> 32)) * 0xD6E8FEB86659FD93L;
      value = (value ^ (value >>> 32)) * 0xD6E8FEB86659FD93L;
      values[i] = value ^ (value >>> 32);
    }
  }

  public final boolean isNull(int row) {
    return mayHaveNulls && nulls[row] != 0;
  }

  public final boolean mayHaveNulls() {
    return mayHaveNulls;
  }

  public final boolean anyNull(int from, int to) {
    if (!mayHaveNulls) {
      return false;
    }
    int any = 0;
    for (int row = from; row < to; row++) {
      any |= nulls[row];
    }
    return any != 0;
  }

  public final int compare(int row, Keys other, int otherRow) {
    int order = compareValues(row, other, otherRow);
    return order != 0 ? order : Boolean.compare(other.isNull(otherRow), isNull(row));
  }

  /** The first row in the sorted range whose key is not below the other's, or {@code to}. */
  public final int lowerBound(int from, int to, Keys other, int otherRow) {
    return search(from, to, other, otherRow, 0);
  }

  /** The first row in the sorted range whose key is above the other's, or {@code to}. */
  public final int upperBound(int from, int to, Keys other, int otherRow) {
    return search(from, to, other, otherRow, 1);
  }

  /** Gallops first, so the cost follows the distance to the answer. */
  private int search(int from, int to, Keys other, int otherRow, int leastOrder) {
    for (int reach = 1; reach < to - from; reach *= 4) {
      if (compare(from + reach - 1, other, otherRow) >= leastOrder) {
        to = from + reach - 1;
      } else {
        from += reach;
      }
    }
    while (from < to) {
      int middle = (from + to) >>> 1;
      if (compare(middle, other, otherRow) < leastOrder) {
        from = middle + 1;
      } else {
        to = middle;
      }
    }
    return from;
  }

  /** Takes the source's keys at the rows. They are valid for as long as the source's are. */
  public final void gather(Keys source, int[] rows, int count) {
    gatherValues(source, rows, count);
    mayHaveNulls = source.mayHaveNulls;
    if (mayHaveNulls) {
      nulls = Buffers.atLeast(nulls, count);
      for (int i = 0; i < count; i++) {
        nulls[i] = source.nulls[rows[i]];
      }
    }
  }

  /** Copies for each row the left key, or the right one where the left position is -1. */
  public final void interleave(Keys left, int[] leftRows, Keys right, int[] rightRows, int count) {
    interleaveValues(left, leftRows, right, rightRows, count);
    mayHaveNulls = left.mayHaveNulls || right.mayHaveNulls;
    if (mayHaveNulls) {
      nulls = Buffers.atLeast(nulls, count);
      for (int i = 0; i < count; i++) {
        boolean isNull = leftRows[i] >= 0 ? left.isNull(leftRows[i]) : right.isNull(rightRows[i]);
        nulls[i] = (byte) (isNull ? 1 : 0);
      }
    }
  }
}
