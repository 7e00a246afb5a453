package io.lockstep.spark.totals;

import io.lockstep.spark.columns.BytesColumn;
import io.lockstep.spark.columns.Column;
import io.lockstep.spark.columns.LongColumn;
import java.math.BigInteger;
import java.nio.ByteBuffer;
import org.apache.spark.sql.types.DecimalType;

/**
 * Adds unscaled decimals exactly, in three words. A sum with too many digits is NULL, as in Spark's
 * buffer.
 */
final class DecimalSum implements Total {
  private static final int WORDS = 3;

  /** The high word of a sum that has overflowed for good. No carry can bring it back. */
  private static final long LOST = 1L << 62;

  private final BigInteger tooLarge;

  /** Below this, the middle word shows that the sum so far needs no closer look. */
  private final long safeMiddle;

  private final int precision;
  private final boolean checksEachRow;

  /** A NULL is then a sum that has overflowed. */
  private final boolean addsSums;

  private final ByteBuffer result = ByteBuffer.allocate(WORDS * Long.BYTES);
  private long low;
  private long middle;
  private long high;

  /**
   * The sum's precision is over 18. In a group, Spark notices an overflow at the row that has it.
   */
  DecimalSum(int precision, boolean grouped) {
    this(precision, grouped, false);
  }

  private DecimalSum(int precision, boolean grouped, boolean addsSums) {
    this.precision = precision;
    this.addsSums = addsSums;
    tooLarge = BigInteger.TEN.pow(precision);
    safeMiddle = tooLarge.shiftRight(Long.SIZE).longValueExact() - 1;
    checksEachRow = grouped && precision == DecimalType.MAX_PRECISION();
  }

  @Override
  public void add(Column input, int from, int to) {
    if (input instanceof LongColumn narrow) {
      for (int row = from; row < to; row++) {
        long value = narrow.longOrZero(row);
        addWords(value >> 63, value);
      }
    } else {
      BytesColumn wide = (BytesColumn) input;
      for (int row = from; row < to; row++) {
        addWords(wide.highWord(row), wide.lowWord(row));
      }
      high = addsSums && wide.nullsIn(from, to) > 0 ? LOST : high;
    }
  }

  @Override
  public Total merging() {
    return new DecimalSum(precision, true, true);
  }

  @Override
  public int words() {
    return WORDS;
  }

  @Override
  public void addByGroup(Column input, int[] groups, int rows, long[] states) {
    for (int row = 0; row < rows; row++) {
      int at = WORDS * groups[row];
      resume(states, groups[row]);
      add(input, row, row + 1);
      states[at] = low;
      states[at + 1] = middle;
      states[at + 2] = high;
    }
  }

  @Override
  public void resume(long[] states, int group) {
    low = states[WORDS * group];
    middle = states[WORDS * group + 1];
    high = states[WORDS * group + 2];
  }

  private void addWords(long upper, long lower) {
    long nextLow = low + lower;
    long nextMiddle = middle + upper + carry(low, lower, nextLow);
    high += (upper >> 63) + carry(middle, upper, nextMiddle);
    middle = nextMiddle;
    low = nextLow;
    if (checksEachRow && !fits()) {
      high = LOST;
    }
  }

  private boolean fits() {
    if (high != middle >> 63) {
      return false;
    }
    return middle == low >> 63
        || (middle ^ high) < safeMiddle
        || new BigInteger(bytes()).abs().compareTo(tooLarge) < 0;
  }

  private byte[] bytes() {
    return result.clear().putLong(high).putLong(middle).putLong(low).array();
  }

  private static long carry(long one, long other, long sum) {
    return ((one & other) | ((one | other) & ~sum)) >>> 63;
  }

  @Override
  public void finish(Column into) {
    if (fits()) {
      ((BytesColumn) into).append(bytes(), Long.BYTES, 2 * Long.BYTES);
    } else {
      into.appendNull();
    }
    low = 0;
    middle = 0;
    high = 0;
  }
}
