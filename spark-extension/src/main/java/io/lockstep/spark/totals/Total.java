package io.lockstep.spark.totals;

import io.lockstep.kernels.keys.Buffers;
import io.lockstep.spark.columns.Arithmetic;
import io.lockstep.spark.columns.Column;
import io.lockstep.spark.columns.LongColumn;
import io.lockstep.spark.columns.Storage;
import org.apache.spark.sql.catalyst.util.SQLOrderingUtil;

/** One field of the buffer of an aggregate, over the rows of a group so far. */
interface Total {
  void add(Column input, int from, int to);

  /** Appends the result, and starts on a new group. */
  void finish(Column into);

  /** How many words, at most four, hold the state of one of many groups. All 0 is an empty one. */
  int words();

  /** Adds each row to the state of its group. */
  void addByGroup(Column input, int[] groups, int rows, long[] states);

  /** A new total that combines the results of several like this. */
  Total merging();

  /** Goes on from that state. */
  void resume(long[] states, int group);

  /**
   * Finishes at least one group, starting with the open one, each before the row that {@code ends}
   * has for it.
   */
  default void closeGroups(Column input, int[] ends, int groups, Column into) {
    for (int group = 0, from = 0; group < groups; from = ends[group++]) {
      add(input, from, ends[group]);
      finish(into);
    }
  }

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

  /** 1 for a value and 0 for NULL. */
  private static long present(Column input, int row) {
    return input.nullFlag(row) ^ 1;
  }

  /** Counts the rows, or only those that are not NULL. */
  final class Counted implements Total {
    private final boolean withNulls;
    private long count;

    Counted(boolean withNulls) {
      this.withNulls = withNulls;
    }

    @Override
    public Total merging() {
      return new LongSum(() -> {});
    }

    @Override
    public void add(Column input, int from, int to) {
      count += to - from - (withNulls ? 0 : input.nullsIn(from, to));
    }

    @Override
    public int words() {
      return 1;
    }

    @Override
    public void addByGroup(Column input, int[] groups, int rows, long[] states) {
      boolean all = withNulls || !input.mayHaveNulls();
      for (int row = 0; row < rows; row++) {
        states[groups[row]] += all ? 1 : present(input, row);
      }
    }

    @Override
    public void resume(long[] states, int group) {
      count = states[group];
    }

    @Override
    public void finish(Column into) {
      append(into, true, count);
      count = 0;
    }

    @Override
    public void closeGroups(Column input, int[] ends, int groups, Column into) {
      boolean all = withNulls || !input.mayHaveNulls();
      Total.super.closeGroups(input, ends, all ? 1 : groups, into);
      int at = into.size() - 1;
      long[] out = ((LongColumn) into).extend(all ? groups - 1 : 0);
      for (int group = 1; all && group < groups; group++) {
        out[at + group] = (long) ends[group] - ends[group - 1];
      }
    }
  }

  /** Whether there is nothing but NULLs. */
  final class Empty implements Total {
    private boolean any;

    @Override
    public Total merging() {
      return new Extreme(Storage.BOOLEAN, false);
    }

    @Override
    public void add(Column input, int from, int to) {
      any = any || anyValue(input, from, to);
    }

    @Override
    public int words() {
      return 1;
    }

    @Override
    public void addByGroup(Column input, int[] groups, int rows, long[] states) {
      for (int row = 0; row < rows; row++) {
        states[groups[row]] |= present(input, row);
      }
    }

    @Override
    public void resume(long[] states, int group) {
      any = states[group] != 0;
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
    private long[] running = new long[0];
    private long sum;
    private boolean any;

    LongSum(Runnable onOverflow) {
      this.onOverflow = onOverflow;
    }

    @Override
    public Total merging() {
      return new LongSum(onOverflow);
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
    public int words() {
      return 2;
    }

    @Override
    public void addByGroup(Column input, int[] groups, int rows, long[] states) {
      LongColumn column = (LongColumn) input;
      long overflows = 0;
      for (int row = 0; row < rows; row++) {
        int at = 2 * groups[row];
        long value = column.longOrZero(row);
        long next = states[at] + value;
        overflows |= (states[at] ^ next) & (value ^ next);
        states[at] = next;
        states[at + 1] |= present(input, row);
      }
      if (overflows < 0) {
        onOverflow.run();
      }
    }

    @Override
    public void resume(long[] states, int group) {
      sum = states[2 * group];
      any = states[2 * group + 1] != 0;
    }

    @Override
    public void finish(Column into) {
      append(into, any, sum);
      sum = 0;
      any = false;
    }

    /**
     * Where no sum can overflow, each is a difference of running sums, and no group's length
     * decides a branch.
     */
    @Override
    public void closeGroups(Column input, int[] ends, int groups, Column into) {
      LongColumn column = (LongColumn) input;
      int rows = ends[groups - 1];
      boolean safe =
          !column.mayHaveNulls() && Arithmetic.fits(column, rows, Long.MAX_VALUE / (rows + 1L));
      Total.super.closeGroups(input, ends, safe ? 1 : groups, into);
      if (!safe) {
        return;
      }
      running = Buffers.atLeast(running, rows + 1);
      long total = 0;
      for (int row = 0; row < rows; row++) {
        total += column.getLong(row);
        running[row + 1] = total;
      }
      int at = into.size() - 1;
      long[] out = ((LongColumn) into).extend(groups - 1);
      for (int group = 1; group < groups; group++) {
        out[at + group] = running[ends[group]] - running[ends[group - 1]];
      }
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
    public Total merging() {
      return new DoubleSum(Storage.DOUBLE, startsAtZero);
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
    public int words() {
      return 2;
    }

    @Override
    public void addByGroup(Column input, int[] groups, int rows, long[] states) {
      LongColumn column = (LongColumn) input;
      Storage kind = storage;
      for (int row = 0; row < rows; row++) {
        int at = 2 * groups[row];
        double next = Double.longBitsToDouble(states[at]) + asDouble(column.longOrZero(row), kind);
        states[at] = Double.doubleToRawLongBits(next);
        states[at + 1] |= present(input, row);
      }
    }

    @Override
    public void resume(long[] states, int group) {
      sum = Double.longBitsToDouble(states[2 * group]);
      any = states[2 * group + 1] != 0;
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
    public Total merging() {
      return new Extreme(storage, sign > 0);
    }

    @Override
    public void add(Column input, int from, int to) {
      LongColumn column = (LongColumn) input;
      for (int row = nextRival(column, from, to); row < to; row = nextRival(column, row + 1, to)) {
        if (!column.isNullAt(row) && (!any || beats(column.getLong(row), best))) {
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

    private boolean beats(long value, long rival) {
      int order =
          storage.ordersAsLong()
              ? Long.compare(value, rival)
              : SQLOrderingUtil.compareDoubles(asDouble(value, storage), asDouble(rival, storage));
      return order * sign > 0;
    }

    @Override
    public int words() {
      return 2;
    }

    @Override
    public void addByGroup(Column input, int[] groups, int rows, long[] states) {
      LongColumn column = (LongColumn) input;
      for (int row = 0; row < rows; row++) {
        int at = 2 * groups[row];
        // The NULL flag comes last, since it would be a guess.
        if ((states[at + 1] == 0 || beats(column.getLong(row), states[at]))
            && !column.isNullAt(row)) {
          states[at] = column.getLong(row);
          states[at + 1] = 1;
        }
      }
    }

    @Override
    public void resume(long[] states, int group) {
      best = states[2 * group];
      any = states[2 * group + 1] != 0;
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
