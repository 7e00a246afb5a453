package io.lockstep.spark.columns;

/**
 * Operations on the first rows of whole columns, with no branch on a value. Each replaces what its
 * output holds. A result is NULL if an operand is, unless it says otherwise, and a truth value is 0
 * or 1 even then.
 */
public final class Arithmetic {
  private Arithmetic() {}

  /** Writes 0 under each NULL, where there may be anything. */
  public static void clearUnderNulls(LongColumn column) {
    for (int row = 0; column.mayHaveNulls && row < column.size; row++) {
      column.values[row] = column.longOrZero(row);
    }
  }

  /** False if a sum overflows a long. */
  public static boolean add(LongColumn left, LongColumn right, int count, LongColumn into) {
    long[] a = left.values;
    long[] b = right.values;
    long[] out = start(left, right, count, into);
    long overflows = 0;
    for (int i = 0; i < count; i++) {
      long sum = a[i] + b[i];
      overflows |= (a[i] ^ sum) & (b[i] ^ sum);
      out[i] = sum;
    }
    return overflows >= 0;
  }

  /** False if a difference overflows a long. */
  public static boolean subtract(LongColumn left, LongColumn right, int count, LongColumn into) {
    long[] a = left.values;
    long[] b = right.values;
    long[] out = start(left, right, count, into);
    long overflows = 0;
    for (int i = 0; i < count; i++) {
      long difference = a[i] - b[i];
      overflows |= (a[i] ^ b[i]) & (a[i] ^ difference);
      out[i] = difference;
    }
    return overflows >= 0;
  }

  /** False if a product overflows a long. */
  public static boolean multiply(LongColumn left, LongColumn right, int count, LongColumn into) {
    long[] a = left.values;
    long[] b = right.values;
    long[] out = start(left, right, count, into);
    long overflows = 0;
    for (int i = 0; i < count; i++) {
      long product = a[i] * b[i];
      overflows |= Math.multiplyHigh(a[i], b[i]) ^ (product >> 63);
      out[i] = product;
    }
    return overflows == 0;
  }

  /** Whether each value fits a signed number of that many bits. */
  public static boolean fits(LongColumn column, int count, int bits) {
    long[] values = column.values;
    long magnitudes = 0;
    for (int i = 0; i < count; i++) {
      magnitudes |= values[i] ^ (values[i] >> 63);
    }
    return magnitudes >>> (bits - 1) == 0;
  }

  public static void less(LongColumn left, LongColumn right, int count, LongColumn into) {
    long[] a = left.values;
    long[] b = right.values;
    long[] out = start(left, right, count, into);
    for (int i = 0; i < count; i++) {
      long difference = a[i] - b[i];
      out[i] = (difference ^ ((a[i] ^ b[i]) & (a[i] ^ difference))) >>> 63;
    }
  }

  public static void equal(LongColumn left, LongColumn right, int count, LongColumn into) {
    long[] a = left.values;
    long[] b = right.values;
    long[] out = start(left, right, count, into);
    for (int i = 0; i < count; i++) {
      long difference = a[i] ^ b[i];
      out[i] = ((difference - 1) & ~difference) >>> 63;
    }
  }

  public static void not(LongColumn truths, int count, LongColumn into) {
    long[] in = truths.values;
    long[] out = start(truths, truths, count, into);
    for (int i = 0; i < count; i++) {
      out[i] = in[i] ^ 1;
    }
  }

  /** False if either is, even beside a NULL. */
  public static void and(LongColumn left, LongColumn right, int count, LongColumn into) {
    long[] a = left.values;
    long[] b = right.values;
    long[] out = start(left, right, count, into);
    for (int i = 0; i < count; i++) {
      out[i] = a[i] & b[i];
    }
    for (int i = 0; into.mayHaveNulls && i < count; i++) {
      into.nulls[i] = (byte) (into.nulls[i] & (a[i] | left.nulls[i]) & (b[i] | right.nulls[i]));
    }
  }

  /** Never NULL. */
  public static void isNull(LongColumn column, int count, LongColumn into) {
    into.clear();
    long[] out = into.extend(count);
    for (int i = 0; i < count; i++) {
      out[i] = column.nulls[i];
    }
  }

  /** The right value wherever the left one is NULL. */
  public static void coalesce(LongColumn left, LongColumn right, int count, LongColumn into) {
    long[] a = left.values;
    long[] b = right.values;
    long[] out = start(right, right, count, into);
    for (int i = 0; i < count; i++) {
      out[i] = a[i] ^ ((a[i] ^ b[i]) & -left.nulls[i]);
      into.nulls[i] &= left.nulls[i];
    }
  }

  /**
   * Turns doubles into longs that compare as Spark compares those: NaN is greatest, and the zeros
   * are equal.
   */
  public static void rankDoubles(LongColumn doubles, int count, LongColumn into) {
    long[] in = doubles.values;
    long[] out = start(doubles, doubles, count, into);
    for (int i = 0; i < count; i++) {
      out[i] = KeyEncoder.orderedBits(Double.longBitsToDouble(in[i]));
    }
  }

  /** Clears the flag of each row that is false or NULL. */
  public static void keepTrue(LongColumn truths, int count, int[] flags, int at) {
    for (int i = 0; i < count; i++) {
      flags[at + i] &= (int) truths.longOrZero(i);
    }
  }

  private static long[] start(LongColumn left, LongColumn right, int count, LongColumn into) {
    into.clear();
    long[] out = into.extend(count);
    if (left.mayHaveNulls || right.mayHaveNulls) {
      byte[] nulls = into.nulls;
      for (int i = 0; i < count; i++) {
        nulls[i] = (byte) (left.nulls[i] | right.nulls[i]);
      }
      into.mayHaveNulls = true;
    }
    return out;
  }
}
