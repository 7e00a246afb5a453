package io.lockstep.spark.columns;

import io.lockstep.kernels.keys.ByteKeys;

/**
 * Comparisons and choices, on columns as {@link Arithmetic} takes them. A truth value is 0 or 1
 * even under a NULL.
 */
public final class Logic {
  private Logic() {}

  public static void less(LongColumn left, LongColumn right, int count, LongColumn into) {
    long[] a = left.values;
    long[] b = right.values;
    long[] out = into.startResult(left, right, count);
    for (int i = 0; i < count; i++) {
      long difference = a[i] - b[i];
      out[i] = (difference ^ ((a[i] ^ b[i]) & (a[i] ^ difference))) >>> 63;
    }
  }

  public static void equal(LongColumn left, LongColumn right, int count, LongColumn into) {
    long[] a = left.values;
    long[] b = right.values;
    long[] out = into.startResult(left, right, count);
    for (int i = 0; i < count; i++) {
      out[i] = Arithmetic.isZero(a[i] ^ b[i]);
    }
  }

  public static void sameBytes(BytesColumn left, BytesColumn right, int count, LongColumn into) {
    ByteKeys a = new ByteKeys();
    ByteKeys b = new ByteKeys();
    left.show(a);
    right.show(b);
    long[] out = into.startResult(left, right, count);
    for (int i = 0; i < count; i++) {
      out[i] = a.sameValue(i, b, i) ? 1 : 0;
    }
  }

  public static void not(LongColumn truths, int count, LongColumn into) {
    long[] in = truths.values;
    long[] out = into.startResult(truths, truths, count);
    for (int i = 0; i < count; i++) {
      out[i] = in[i] ^ 1;
    }
  }

  /** False if either is, even beside a NULL. */
  public static void and(LongColumn left, LongColumn right, int count, LongColumn into) {
    long[] a = left.values;
    long[] b = right.values;
    long[] out = into.startResult(left, right, count);
    for (int i = 0; i < count; i++) {
      out[i] = a[i] & b[i];
    }
    for (int i = 0; into.mayHaveNulls && i < count; i++) {
      into.nulls[i] = (byte) (into.nulls[i] & (a[i] | left.nulls[i]) & (b[i] | right.nulls[i]));
    }
  }

  /** Never NULL. */
  public static void isNull(Column column, int count, LongColumn into) {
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
    long[] out = into.startResult(right, right, count);
    for (int i = 0; i < count; i++) {
      out[i] = a[i] ^ ((a[i] ^ b[i]) & -left.nulls[i]);
      into.nulls[i] &= left.nulls[i];
    }
  }

  /** The left value where the condition is true, and the right one where it is false or NULL. */
  public static void choose(
      LongColumn condition, LongColumn left, LongColumn right, int count, LongColumn into) {
    long[] a = left.values;
    long[] b = right.values;
    long[] out = into.startResult(left, right, count);
    for (int i = 0; i < count; i++) {
      out[i] = b[i] ^ ((a[i] ^ b[i]) & -condition.longOrZero(i));
    }
    for (int i = 0; into.mayHaveNulls && i < count; i++) {
      long differ = left.nulls[i] ^ right.nulls[i];
      into.nulls[i] = (byte) (right.nulls[i] ^ (differ & condition.longOrZero(i)));
    }
  }

  public static boolean noneIsTrue(LongColumn truths, int count) {
    long any = 0;
    for (int i = 0; i < count; i++) {
      any |= truths.longOrZero(i);
    }
    return any == 0;
  }

  /** Clears the flag of each row that is false or NULL. */
  public static void keepTrue(LongColumn truths, int count, int[] flags, int at) {
    for (int i = 0; i < count; i++) {
      flags[at + i] &= (int) truths.longOrZero(i);
    }
  }
}
