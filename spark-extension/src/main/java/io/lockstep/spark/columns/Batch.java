package io.lockstep.spark.columns;

import java.util.List;
import org.apache.spark.sql.types.DataType;

/**
 * One or more columns of equal size. A batch may be wider than the source that appends to it: the
 * source fills the leading columns, and its caller the rest.
 */
public final class Batch {
  private final Column[] columns;

  public Batch(List<DataType> types) {
    this.columns = types.stream().map(Columns::create).toArray(Column[]::new);
  }

  public static long bytes(Column[] columns, int from, int to) {
    long bytes = 0;
    for (Column column : columns) {
      bytes += column.bytes(from, to);
    }
    return bytes;
  }

  public static long retainedBytes(Column[] columns) {
    long bytes = 0;
    for (Column column : columns) {
      bytes += column.retainedBytes();
    }
    return bytes;
  }

  public Column column(int ordinal) {
    return columns[ordinal];
  }

  public Column[] columns() {
    return columns;
  }

  public int size() {
    return columns[0].size;
  }

  public long bytes(int from, int to) {
    return bytes(columns, from, to);
  }

  /** The size of the rows from {@code from} on, in the leading columns. */
  public long bytesFrom(int from, int width) {
    long bytes = 0;
    for (int i = 0; i < width; i++) {
      bytes += columns[i].bytes(from, columns[i].size);
    }
    return bytes;
  }

  public long retainedBytes() {
    return retainedBytes(columns);
  }

  /** Makes room for that many more rows. */
  public void reserve(int rows) {
    for (Column column : columns) {
      column.reserve(rows);
    }
  }

  public void clear() {
    for (Column column : columns) {
      column.clear();
    }
  }

  public void dropFirst(int rows) {
    for (Column column : columns) {
      column.dropFirst(rows);
    }
  }

  /** Appends a range of these rows to the leading columns of the other batch. */
  public void copyTo(Batch other, int from, int count) {
    for (int i = 0; i < columns.length; i++) {
      other.columns[i].append(columns[i], from, count);
    }
  }

  /** The same for the rows {@code rows[from]} onwards. */
  public void copyTo(Batch other, int[] rows, int from, int count) {
    for (int i = 0; i < columns.length; i++) {
      other.columns[i].append(columns[i], rows, from, count);
    }
  }

  /** How many rows from {@code from} on make a batch within the limits: at least one. */
  public int rowsThatFit(int from, int to, Limits limits) {
    return limits.rowsThatFit(to - from, count -> bytes(from, from + count));
  }

  /**
   * Becomes up to {@code most} of the source's rows {@code rows[from]} onwards, as many as make a
   * batch, until the source changes. Returns their number.
   */
  public int gather(Batch source, int[] rows, int from, int most, Limits limits) {
    return limits.rowsThatFit(
        most,
        count -> {
          for (int i = 0; i < columns.length; i++) {
            columns[i].gather(source.columns[i], rows, from, count, false);
          }
          return bytes(0, count);
        });
  }

  /** The rows, which must not change while they are read. */
  public BatchSource asSource(Limits limits) {
    return new BatchSource() {
      private int next;

      @Override
      public boolean read(Batch into) {
        int count = rowsThatFit(next, size(), limits);
        copyTo(into, next, count);
        next += count;
        return count > 0;
      }
    };
  }
}
