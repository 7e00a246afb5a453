package io.lockstep.spark.totals;

import io.lockstep.spark.columns.Column;
import io.lockstep.spark.columns.LongColumn;
import io.lockstep.spark.columns.Storage;
import org.apache.spark.sql.catalyst.util.SQLOrderingUtil;

/** One field of the buffer of an aggregate, over the rows of a group so far. */
interface Total {
  void add(Column input, int from, int to);

  /** Appends the result, and starts on a new group. */
  void finish(Column into);

  private static void append(Column into, boolean present, long value) {
    if (present) {
      ((LongColumn) into).append(value);
    } else {
      into.appendNull();
    }
  }

  private static boolean anyValue(Column input, int from, int to) {
    return input.nullsIn(from, to) < to - from;
  }

  /** Counts the rows, or only those that are not NULL. */
  final class Counted implements Total {
    private final boolean withNulls;
    private long count;

    Counted(boolean withNulls) {
      this.withNulls = withNulls;
    }

    @Override
    public void add(Column input, int from, int to) {
      count += to - from - (withNulls ? 0 : input.nullsIn(from, to));
    }

    @Override
    public void finish(Column into) {
      append(into, true, count);
      count = 0;
    }
  }

  /** Whether there is nothing but NULLs. */
  final class Empty implements Total {
    private boolean any;

    @Override
    public void add(Column input, int from, int to) {
      any = any || anyValue(input, from, to);
    }

    @Override
    public void finish(Column into) {
      append(into, true, any ? 0 : 1);
      any = false;
    }
  }

  /** Adds whole numbers, and wraps around unless {@code onOverflow} throws. */
  final class LongSum implements Total {
    private final Runnable onOverflow;
    private long sum;
    private boolean any;

    LongSum(Runnable onOverflow) {
      this.onOverflow = onOverflow;
    }

    @Override
    public void add(Column input, int from, int to) {
      LongColumn column = (LongColumn) input;
      long total = sum;
      long overflows = 0;
      for (int row = from; row < to; row++) {
        long value = column.longOrZero(row);
        long next = total + value;
        overflows |= (total ^ next) & (value ^ next);
        total = next;
      }
      if (overflows < 0) {
        onOverflow.run();
      }
      sum = total;
      any = any || anyValue(input, from, to);
    }

    @Override
    public void finish(Column into) {
      append(into, any, sum);
      sum = 0;
      any = false;
    }
  }

  /** Adds numbers as doubles, in the order of the rows. */
  final class DoubleSum implements Total {
    private final Storage storage;
    private final boolean startsAtZero;
    private double sum;
    private boolean any;

    /** The sum of no values is NULL for {@code sum}, and zero for {@code avg}. */
    DoubleSum(Storage storage, boolean startsAtZero) {
      this.storage = storage;
      this.startsAtZero = startsAtZero;
    }

    @Override
    public void add(Column input, int from, int to) {
      LongColumn column = (LongColumn) input;
      Storage kind = storage;
      double total = sum;
      for (int row = from; row < to; row++) {
        total += asDouble(column.longOrZero(row), kind);
      }
      sum = total;
      any = any || anyValue(input, from, to);
    }

    @Override
    public void finish(Column into) {
      append(into, any || startsAtZero, Double.doubleToRawLongBits(sum));
      sum = 0;
      any = false;
    }
  }

  /** Keeps the least or the greatest value: the first of those that Spark takes for equal. */
  final class Extreme implements Total {
    private final int sign;
    private final Storage storage;
    private long best;
    private boolean any;

    Extreme(Storage storage, boolean greatest) {
      this.sign = greatest ? 1 : -1;
      this.storage = storage;
    }

    @Override
    public void add(Column input, int from, int to) {
      LongColumn column = (LongColumn) input;
      for (int row = nextRival(column, from, to); row < to; row = nextRival(column, row + 1, to)) {
        if (!column.isNullAt(row) && (!any || beats(column.getLong(row)))) {
          best = column.getLong(row);
          any = true;
        }
      }
    }

    /**
     * Passes the rows that are clearly no better. It looks at no NULL flag, which would be a guess.
     */
    private int nextRival(LongColumn column, int row, int to) {
      int end = any ? to : row;
      if (storage.ordersAsLong()) {
        long flip = sign >> 1;
        long bar = best ^ flip;
        while (row < end && (column.getLong(row) ^ flip) <= bar) {
          row++;
        }
      } else {
        double scale = sign;
        double bar = scale * asDouble(best, storage);
        while (row < end && scale * asDouble(column.getLong(row), storage) <= bar) {
          row++;
        }
      }
      return row;
    }

    private boolean beats(long value) {
      int order =
          storage.ordersAsLong()
              ? Long.compare(value, best)
              : SQLOrderingUtil.compareDoubles(asDouble(value, storage), asDouble(best, storage));
      return order * sign > 0;
    }

    @Override
    public void finish(Column into) {
      append(into, any, best);
      any = false;
    }
  }

  private static double asDouble(long held, Storage storage) {
    if (storage == Storage.DOUBLE) {
      return Double.longBitsToDouble(held);
    }
    return storage == Storage.FLOAT ? (double) Float.intBitsToFloat((int) held) : (double) held;
  }
}
