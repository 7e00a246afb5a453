package io.lockstep.spark.columns;

import io.lockstep.spark.shim.Changes40;
import java.util.List;
import org.apache.spark.sql.catalyst.InternalRow;
import org.apache.spark.sql.catalyst.expressions.SpecializedGetters;
import org.apache.spark.sql.types.DataType;
import org.apache.spark.sql.vectorized.ColumnVector;
import org.apache.spark.unsafe.types.CalendarInterval;

/** Structs, and the types that Spark's vectors hold as structs: a column for each field. */
public final class StructColumn extends Column implements NestedColumn {
  private final Storage storage;
  private final Column[] fields;

  StructColumn(DataType type, Storage storage, List<Column> fields) {
    super(type);
    this.storage = storage;
    this.fields = fields.toArray(Column[]::new);
  }

  @Override
  public Column[] parts() {
    return fields;
  }

  /** Adds rows for what was appended to the fields, and returns how many those should now have. */
  public int addRows(int[] present, int count) {
    reserve(count);
    commitRows(present, count);
    return size;
  }

  @Override
  void reserveSlots(int rows) {}

  @Override
  void truncateValues(int rows) {
    for (Column field : fields) {
      field.truncate(rows);
    }
  }

  @Override
  void moveToFront(int from) {
    for (Column field : fields) {
      field.moveToFront(from);
    }
    moveNullsToFront(from);
  }

  @Override
  void putValue(SpecializedGetters row, int ordinal) {
    switch (storage) {
      case INTERVAL -> {
        CalendarInterval interval = row.getInterval(ordinal);
        ((LongColumn) fields[0]).append(interval.months);
        ((LongColumn) fields[1]).append(interval.days);
        ((LongColumn) fields[2]).append(interval.microseconds);
      }
      case VARIANT -> {
        byte[][] parts = Changes40.variant(row, ordinal);
        for (int i = 0; i < parts.length; i++) {
          ((BytesColumn) fields[i]).append(parts[i], 0, parts[i].length);
        }
      }
      default -> {
        InternalRow struct = row.getStruct(ordinal, fields.length);
        for (int i = 0; i < fields.length; i++) {
          fields[i].append(struct, i);
        }
      }
    }
  }

  @Override
  void putNull() {
    for (Column field : fields) {
      field.appendNull();
    }
  }

  @Override
  void putRange(Column source, int from, int count) {
    for (int i = 0; i < fields.length; i++) {
      fields[i].append(((StructColumn) source).fields[i], from, count);
    }
  }

  @Override
  void putRows(Column source, int[] rows, int from, int count) {
    for (int i = 0; i < fields.length; i++) {
      fields[i].append(((StructColumn) source).fields[i], rows, from, count);
    }
  }

  @Override
  void gatherValues(Column source, int[] rows, int from, int count, boolean padded) {
    for (int i = 0; i < fields.length; i++) {
      fields[i].gather(((StructColumn) source).fields[i], rows, from, count, padded);
    }
  }

  @Override
  void encodeValues(int from, int to, BlockWriter out) {
    for (Column field : fields) {
      field.encode(from, to, out);
    }
  }

  @Override
  void decodeValues(int count, BlockReader in) {
    for (Column field : fields) {
      field.decode(count, in);
    }
  }

  @Override
  long hashValue(int row) {
    long hash = 1;
    for (Column field : fields) {
      hash = RowHasher.add(hash, field, row);
    }
    return hash;
  }

  @Override
  long valueBytes(int from, int to) {
    return Batch.bytes(fields, from, to);
  }

  @Override
  public long retainedBytes() {
    return capacity + Batch.retainedBytes(fields);
  }

  @Override
  public ColumnVector getChild(int ordinal) {
    return fields[ordinal];
  }
}
