package io.lockstep.spark.rows;

import io.lockstep.spark.columns.Column;
import io.lockstep.spark.shim.VectorRow;
import org.apache.spark.sql.catalyst.InternalRow;
import org.apache.spark.sql.catalyst.expressions.SpecializedGettersReader;
import org.apache.spark.sql.catalyst.util.ArrayData;
import org.apache.spark.sql.catalyst.util.MapData;
import org.apache.spark.sql.types.DataType;
import org.apache.spark.sql.types.Decimal;
import org.apache.spark.unsafe.types.CalendarInterval;
import org.apache.spark.unsafe.types.UTF8String;
import org.jspecify.annotations.Nullable;

/** A read-only row whose fields each point at some position of some column, or at -1 for NULL. */
public final class ColumnsRow extends VectorRow {
  private static final long serialVersionUID = 1;

  private final transient Column[] columns;
  private final int[] rows;

  ColumnsRow(int fields) {
    columns = new Column[fields];
    rows = new int[fields];
  }

  public void point(int field, Column column, int row) {
    // Storing a reference costs a barrier, and the column rarely changes.
    if (columns[field] != column) {
      columns[field] = column;
    }
    rows[field] = row;
  }

  @Override
  protected Column vector(int field) {
    return columns[field];
  }

  @Override
  protected int position(int field) {
    return rows[field];
  }

  @Override
  public int numFields() {
    return rows.length;
  }

  @Override
  public boolean isNullAt(int field) {
    return rows[field] < 0 || columns[field].isNullAt(rows[field]);
  }

  @Override
  public boolean getBoolean(int field) {
    return columns[field].getBoolean(rows[field]);
  }

  @Override
  public byte getByte(int field) {
    return columns[field].getByte(rows[field]);
  }

  @Override
  public short getShort(int field) {
    return columns[field].getShort(rows[field]);
  }

  @Override
  public int getInt(int field) {
    return columns[field].getInt(rows[field]);
  }

  @Override
  public long getLong(int field) {
    return columns[field].getLong(rows[field]);
  }

  @Override
  public float getFloat(int field) {
    return columns[field].getFloat(rows[field]);
  }

  @Override
  public double getDouble(int field) {
    return columns[field].getDouble(rows[field]);
  }

  @Override
  public @Nullable UTF8String getUTF8String(int field) {
    return columns[field].getUTF8String(rows[field]);
  }

  @Override
  public byte @Nullable [] getBinary(int field) {
    return columns[field].getBinary(rows[field]);
  }

  @Override
  public @Nullable ArrayData getArray(int field) {
    return columns[field].getArray(rows[field]);
  }

  @Override
  public @Nullable MapData getMap(int field) {
    return columns[field].getMap(rows[field]);
  }

  @Override
  public CalendarInterval getInterval(int field) {
    return columns[field].getInterval(rows[field]);
  }

  @Override
  public @Nullable Decimal getDecimal(int field, int precision, int scale) {
    return columns[field].getDecimal(rows[field], precision, scale);
  }

  @Override
  public InternalRow getStruct(int field, int numFields) {
    return columns[field].getStruct(rows[field]);
  }

  @Override
  public Object get(int field, DataType type) {
    return SpecializedGettersReader.read(this, field, type, true, true);
  }

  @Override
  public void setNullAt(int field) {
    throw new UnsupportedOperationException();
  }

  @Override
  public void update(int field, Object value) {
    throw new UnsupportedOperationException();
  }

  @Override
  public InternalRow copy() {
    throw new UnsupportedOperationException();
  }
}
