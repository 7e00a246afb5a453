package io.lockstep.spark.columns;

/**
 * Operations on the first rows of columns of whole numbers, with no branch on a value. Each
 * replaces what its output holds, and returns false on an overflow. A result is NULL if an operand
 * is.
 */
public final class Arithmetic {
  private Arithmetic() {}

  /** Writes 0 under each NULL, where there may be anything. */
  public static void clearUnderNulls(LongColumn column) {
    for (int row = 0; column.mayHaveNulls && row < column.size; row++) {
      column.values[row] = column.longOrZero(row);
    }
  }

  public static boolean add(LongColumn left, LongColumn right, int count, LongColumn into) {
    long[] a = left.values;
    long[] b = right.values;
    long[] out = into.startResult(left, right, count);
    long overflows = 0;
    for (int i = 0; i < count; i++) {
      long sum = a[i] + b[i];
      overflows |= (a[i] ^ sum) & (b[i] ^ sum);
      out[i] = sum;
    }
    return overflows >= 0;
  }

  public static boolean subtract(LongColumn left, LongColumn right, int count, LongColumn into) {
    long[] a = left.values;
    long[] b = right.values;
    long[] out = into.startResult(left, right, count);
    long overflows = 0;
    for (int i = 0; i < count; i++) {
      long difference = a[i] - b[i];
      overflows |= (a[i] ^ b[i]) & (a[i] ^ difference);
      out[i] = difference;
    }
    return overflows >= 0;
  }

  public static boolean multiply(LongColumn left, LongColumn right, int count, LongColumn into) {
    long[] a = left.values;
    long[] b = right.values;
    long[] out = into.startResult(left, right, count);
    long overflows = 0;
    for (int i = 0; i < count; i++) {
      long product = a[i] * b[i];
      overflows |= Math.multiplyHigh(a[i], b[i]) ^ (product >> 63);
      out[i] = product;
    }
    return overflows == 0;
  }

  /** A divisor may be 0 only under a NULL. */
  public static boolean divide(LongColumn left, LongColumn right, int count, LongColumn into) {
    long[] a = left.values;
    long[] b = right.values;
    long[] out = into.startResult(left, right, count);
    long overflows = 0;
    for (int i = 0; i < count; i++) {
      out[i] = a[i] / (b[i] | isZero(b[i]));
      overflows |= a[i] & b[i] & out[i];
    }
    return overflows >= 0;
  }

  /** A divisor may be 0 only under a NULL. */
  public static void remainder(LongColumn left, LongColumn right, int count, LongColumn into) {
    long[] a = left.values;
    long[] b = right.values;
    long[] out = into.startResult(left, right, count);
    for (int i = 0; i < count; i++) {
      out[i] = a[i] % (b[i] | isZero(b[i]));
    }
  }

  /** Takes the unscaled values of wide decimals. */
  public static boolean narrow(BytesColumn decimals, int count, LongColumn into) {
    long[] out = into.startResult(decimals, decimals, count);
    long overflows = 0;
    for (int i = 0; i < count; i++) {
      out[i] = decimals.lowWord(i);
      overflows |= decimals.highWord(i) ^ (out[i] >> 63);
    }
    return overflows == 0;
  }

  /** Whether each value is at least {@code -bound} and less than {@code bound}. */
  public static boolean fits(LongColumn column, int count, long bound) {
    long[] values = column.values;
    long most = bound - 1;
    long signs = 0;
    for (int i = 0; i < count; i++) {
      signs |= most - (values[i] ^ (values[i] >> 63));
    }
    return signs >= 0;
  }

  /** 1 or 0. */
  static long isZero(long value) {
    return ((value - 1) & ~value) >>> 63;
  }
}
