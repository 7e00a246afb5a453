package io.lockstep.spark.columns;

import static java.lang.Double.doubleToRawLongBits;
import static java.lang.Double.longBitsToDouble;

/** Operations on doubles, in columns as {@link Arithmetic} takes them. None can fail. */
public final class Doubles {
  private Doubles() {}

  public static void add(LongColumn left, LongColumn right, int count, LongColumn into) {
    long[] a = left.values;
    long[] b = right.values;
    long[] out = into.startResult(left, right, count);
    for (int i = 0; i < count; i++) {
      out[i] = doubleToRawLongBits(longBitsToDouble(a[i]) + longBitsToDouble(b[i]));
    }
  }

  public static void subtract(LongColumn left, LongColumn right, int count, LongColumn into) {
    long[] a = left.values;
    long[] b = right.values;
    long[] out = into.startResult(left, right, count);
    for (int i = 0; i < count; i++) {
      out[i] = doubleToRawLongBits(longBitsToDouble(a[i]) - longBitsToDouble(b[i]));
    }
  }

  public static void multiply(LongColumn left, LongColumn right, int count, LongColumn into) {
    long[] a = left.values;
    long[] b = right.values;
    long[] out = into.startResult(left, right, count);
    for (int i = 0; i < count; i++) {
      out[i] = doubleToRawLongBits(longBitsToDouble(a[i]) * longBitsToDouble(b[i]));
    }
  }

  public static void divide(LongColumn left, LongColumn right, int count, LongColumn into) {
    long[] a = left.values;
    long[] b = right.values;
    long[] out = into.startResult(left, right, count);
    for (int i = 0; i < count; i++) {
      out[i] = doubleToRawLongBits(longBitsToDouble(a[i]) / longBitsToDouble(b[i]));
    }
  }

  public static void negate(LongColumn doubles, int count, LongColumn into) {
    long[] in = doubles.values;
    long[] out = into.startResult(doubles, doubles, count);
    for (int i = 0; i < count; i++) {
      out[i] = in[i] ^ Long.MIN_VALUE;
    }
  }

  public static void abs(LongColumn doubles, int count, LongColumn into) {
    long[] in = doubles.values;
    long[] out = into.startResult(doubles, doubles, count);
    for (int i = 0; i < count; i++) {
      out[i] = in[i] & Long.MAX_VALUE;
    }
  }

  public static void ofWhole(LongColumn numbers, int count, LongColumn into) {
    long[] in = numbers.values;
    long[] out = into.startResult(numbers, numbers, count);
    for (int i = 0; i < count; i++) {
      out[i] = doubleToRawLongBits((double) in[i]);
    }
  }

  public static void ofFloats(LongColumn floats, int count, LongColumn into) {
    long[] in = floats.values;
    long[] out = into.startResult(floats, floats, count);
    for (int i = 0; i < count; i++) {
      out[i] = doubleToRawLongBits(Float.intBitsToFloat((int) in[i]));
    }
  }

  /** Longs that compare as Spark compares the doubles: NaN is greatest, and the zeros are equal. */
  public static void rank(LongColumn doubles, int count, LongColumn into) {
    long[] in = doubles.values;
    long[] out = into.startResult(doubles, doubles, count);
    for (int i = 0; i < count; i++) {
      out[i] = KeyEncoder.orderedBits(longBitsToDouble(in[i]));
    }
  }
}
