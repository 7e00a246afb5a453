package io.lockstep.spark.rows;

import io.lockstep.kernels.keys.Buffers;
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

/**
 * A read-only row whose fields each point into some column: at one row of it, or through positions,
 * where -1 is NULL. Moving to another row costs the same for any number of fields.
 */
public final class ColumnsRow extends VectorRow {
  private static final long serialVersionUID = 1;

  private final transient Column[] columns;
  private final int[] @Nullable [] positions;
  private int[] found = new int[0];
  private int direct;
  private int indirect;

  ColumnsRow(int fields) {
    columns = new Column[fields];
    positions = new int[fields][];
  }

  public void point(int field, Column column, int @Nullable [] through) {
    columns[field] = column;
    positions[field] = through;
  }

  /** Moves the fields that have no positions to a row, and the others to one of their positions. */
  public void moveTo(int row, int position) {
    direct = row;
    indirect = position;
  }

  @Override
  protected Column vector(int field) {
    return columns[field];
  }

  @Override
  protected int position(int field) {
    int[] through = positions[field];
    return through == null ? direct : through[indirect];
  }

  @Override
  public int numFields() {
    return columns.length;
  }

  @Override
  public boolean isNullAt(int field) {
    int row = position(field);
    return row < 0 || columns[field].isNullAt(row);
  }

  @Override
  public boolean getBoolean(int field) {
    return columns[field].getBoolean(position(field));
  }

  @Override
  public byte getByte(int field) {
    return columns[field].getByte(position(field));
  }

  @Override
  public short getShort(int field) {
    return columns[field].getShort(position(field));
  }

  @Override
  public int getInt(int field) {
    return columns[field].getInt(position(field));
  }

  @Override
  public long getLong(int field) {
    return columns[field].getLong(position(field));
  }

  @Override
  public float getFloat(int field) {
    return columns[field].getFloat(position(field));
  }

  @Override
  public double getDouble(int field) {
    return columns[field].getDouble(position(field));
  }

  @Override
  public @Nullable UTF8String getUTF8String(int field) {
    return columns[field].getUTF8String(position(field));
  }

  @Override
  public byte @Nullable [] getBinary(int field) {
    return columns[field].getBinary(position(field));
  }

  @Override
  public @Nullable ArrayData getArray(int field) {
    return columns[field].getArray(position(field));
  }

  @Override
  public @Nullable MapData getMap(int field) {
    return columns[field].getMap(position(field));
  }

  @Override
  public CalendarInterval getInterval(int field) {
    return columns[field].getInterval(position(field));
  }

  @Override
  public @Nullable Decimal getDecimal(int field, int precision, int scale) {
    return columns[field].getDecimal(position(field), precision, scale);
  }

  @Override
  public InternalRow getStruct(int field, int numFields) {
    return columns[field].getStruct(position(field));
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

  /**
   * Gathers what a field holds after each of some moves, which are given as {@link #moveTo} takes
   * them.
   */
  void gather(int field, int[] rows, int[] atPositions, int from, int count, Column into) {
    int[] through = positions[field];
    if (through == null) {
      into.gather(columns[field], rows, from, count, false);
      return;
    }
    found = Buffers.atLeast(found, count);
    int signs = 0;
    for (int i = 0; i < count; i++) {
      found[i] = through[atPositions[from + i]];
      signs |= found[i];
    }
    into.gather(columns[field], found, 0, count, signs < 0);
  }
}
