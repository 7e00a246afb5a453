package io.lockstep.spark.totals;

import io.lockstep.spark.columns.Column;
import io.lockstep.spark.columns.Columns;
import io.lockstep.spark.columns.LongColumn;
import io.lockstep.spark.columns.Storage;
import org.apache.spark.sql.catalyst.util.SQLOrderingUtil;
import org.apache.spark.sql.types.DataType;
import org.apache.spark.sql.vectorized.ColumnarArray;
import org.apache.spark.sql.vectorized.ColumnarBatch;
import org.jspecify.annotations.Nullable;

/** One field of the buffer of an aggregate, over all rows so far. */
interface Total {
  void add(ColumnarBatch batch);

  /** As Spark's rows hold it. */
  @Nullable Object value();

  static int valuesIn(Column column) {
    return column.size() - column.numNulls();
  }

  /** Counts the values of a column, or all rows for an ordinal of -1. */
  final class Counted implements Total {
    private final int ordinal;
    private long count;

    Counted(int ordinal) {
      this.ordinal = ordinal;
    }

    @Override
    public void add(ColumnarBatch batch) {
      count += batch.numRows() - (ordinal < 0 ? 0 : batch.column(ordinal).numNulls());
    }

    @Override
    public Object value() {
      return count;
    }
  }

  /** Adds whole numbers, and wraps around unless {@code onOverflow} throws. */
  final class LongSum implements Total {
    private final int ordinal;
    private final Runnable onOverflow;
    private long sum;
    private boolean any;

    LongSum(int ordinal, Runnable onOverflow) {
      this.ordinal = ordinal;
      this.onOverflow = onOverflow;
    }

    @Override
    public void add(ColumnarBatch batch) {
      LongColumn column = (LongColumn) batch.column(ordinal);
      long total = sum;
      long overflows = 0;
      for (int row = 0, rows = column.size(); row < rows; row++) {
        long value = column.longOrZero(row);
        long next = total + value;
        overflows |= (total ^ next) & (value ^ next);
        total = next;
      }
      if (overflows < 0) {
        onOverflow.run();
      }
      sum = total;
      any = any || valuesIn(column) > 0;
    }

    @Override
    public @Nullable Object value() {
      return any ? sum : null;
    }
  }

  /** Adds numbers as doubles, in the order of the rows. */
  final class DoubleSum implements Total {
    private final int ordinal;
    private final Storage storage;
    private double sum;
    private boolean any;

    /** The sum of no values is NULL for {@code sum}, and zero for {@code avg}. */
    DoubleSum(int ordinal, Storage storage, boolean startsAtZero) {
      this.ordinal = ordinal;
      this.storage = storage;
      this.any = startsAtZero;
    }

    @Override
    public void add(ColumnarBatch batch) {
      LongColumn column = (LongColumn) batch.column(ordinal);
      Storage kind = storage;
      double total = sum;
      for (int row = 0, rows = column.size(); row < rows; row++) {
        total += asDouble(column.longOrZero(row), kind);
      }
      sum = total;
      any = any || valuesIn(column) > 0;
    }

    @Override
    public @Nullable Object value() {
      return any ? sum : null;
    }
  }

  /** Keeps the least or the greatest value: the first of those that Spark takes for equal. */
  final class Extreme implements Total {
    private final int ordinal;
    private final int sign;
    private final Storage storage;
    private final Column best;

    Extreme(int ordinal, DataType type, boolean greatest) {
      this.ordinal = ordinal;
      this.sign = greatest ? 1 : -1;
      this.storage = Storage.of(type);
      this.best = Columns.create(type);
    }

    @Override
    public void add(ColumnarBatch batch) {
      LongColumn column = (LongColumn) batch.column(ordinal);
      int rows = column.size();
      for (int row = nextRival(column, 0); row < rows; row = nextRival(column, row + 1)) {
        if (!column.isNullAt(row) && (best.size() == 0 || beats(column.getLong(row)))) {
          best.clear();
          best.append(column, row, 1);
        }
      }
    }

    /**
     * Passes the rows that are clearly no better. It looks at no NULL flag, which would be a guess.
     */
    private int nextRival(LongColumn column, int row) {
      int rows = best.size() == 0 ? row : column.size();
      long bar = best.getLong(0);
      if (storage.ordersAsLong()) {
        long flip = sign >> 1;
        while (row < rows && (column.getLong(row) ^ flip) <= (bar ^ flip)) {
          row++;
        }
      } else {
        double scale = sign;
        double limit = scale * asDouble(bar, storage);
        while (row < rows && scale * asDouble(column.getLong(row), storage) <= limit) {
          row++;
        }
      }
      return row;
    }

    private boolean beats(long value) {
      long bar = best.getLong(0);
      int order =
          storage.ordersAsLong()
              ? Long.compare(value, bar)
              : SQLOrderingUtil.compareDoubles(asDouble(value, storage), asDouble(bar, storage));
      return order * sign > 0;
    }

    @Override
    public @Nullable Object value() {
      return best.size() == 0 ? null : new ColumnarArray(best, 0, 1).get(0, best.dataType());
    }
  }

  private static double asDouble(long held, Storage storage) {
    if (storage == Storage.DOUBLE) {
      return Double.longBitsToDouble(held);
    }
    return storage == Storage.FLOAT ? (double) Float.intBitsToFloat((int) held) : (double) held;
  }
}
