package io.lockstep.spark.columns;

import java.util.List;
import org.apache.spark.sql.catalyst.expressions.SpecializedGetters;
import org.apache.spark.sql.catalyst.util.ArrayData;
import org.apache.spark.sql.catalyst.util.MapData;
import org.apache.spark.sql.types.DataType;
import org.apache.spark.sql.vectorized.ColumnarArray;
import org.apache.spark.sql.vectorized.ColumnarMap;
import org.jspecify.annotations.Nullable;

/**
 * Arrays, as ranges of a column of elements, or maps, as ranges of a column of keys and one of
 * values. The ranges lie end to end, except after a gather, when the elements are the source's.
 */
public final class ArrayColumn extends SpanColumn implements NestedColumn {
  private final Column[] ownElements;
  private Column[] elements;

  ArrayColumn(DataType type, List<Column> elements) {
    super(type);
    this.ownElements = elements.toArray(Column[]::new);
    this.elements = ownElements;
  }

  @Override
  public Column[] parts() {
    return elements;
  }

  /**
   * Adds rows for the elements that were appended, and returns how many there should now be.
   *
   * @param offsets where each row starts among those, and where the last ends
   */
  public int addRows(int[] present, int[] offsets, int count) {
    int first = elementsBefore(size);
    reserve(count);
    for (int i = 0; i < count; i++) {
      starts[size + i] = first + offsets[i];
      lengths[size + i] = offsets[i + 1] - offsets[i];
    }
    commitRows(present, count);
    return elementsBefore(size);
  }

  private int elementsBefore(int row) {
    return row == 0 ? 0 : starts[row - 1] + lengths[row - 1];
  }

  @Override
  void truncateValues(int rows) {
    elements = ownElements;
    for (Column column : elements) {
      column.truncate(elementsBefore(rows));
    }
  }

  @Override
  void moveToFront(int from) {
    int first = elementsBefore(from);
    for (Column column : elements) {
      column.dropFirst(first);
    }
    shiftStarts(from, size, -first);
    moveSpansToFront(from);
  }

  @Override
  void putValue(SpecializedGetters row, int ordinal) {
    starts[size] = elements[0].size;
    if (elements.length == 1) {
      putElements(row.getArray(ordinal), elements[0]);
    } else {
      MapData map = row.getMap(ordinal);
      putElements(map.keyArray(), elements[0]);
      putElements(map.valueArray(), elements[1]);
    }
  }

  private void putElements(ArrayData array, Column into) {
    lengths[size] = array.numElements();
    for (int i = 0; i < lengths[size]; i++) {
      into.append(array, i);
    }
  }

  @Override
  void putNull() {
    starts[size] = elements[0].size;
    lengths[size] = 0;
  }

  @Override
  void putRange(Column source, int from, int count) {
    putSpans((ArrayColumn) source, from, count);
    copyElements((ArrayColumn) source, count);
  }

  @Override
  void putRows(Column source, int[] rows, int from, int count) {
    putSpans((ArrayColumn) source, rows, from, count);
    copyElements((ArrayColumn) source, count);
  }

  /** Copies the elements of new spans that still point into the source, neighbours together. */
  private void copyElements(ArrayColumn source, int count) {
    for (int row = size; row < size + count; ) {
      int first = starts[row];
      int length = 0;
      for (; row < size + count && starts[row] == first + length; row++) {
        starts[row] = elements[0].size + length;
        length += lengths[row];
      }
      for (int part = 0; part < elements.length; part++) {
        elements[part].append(source.elements[part], first, length);
      }
    }
  }

  @Override
  void gatherValues(Column source, int[] rows, int from, int count, boolean padded) {
    putSpans((ArrayColumn) source, rows, from, count);
    elements = ((ArrayColumn) source).elements;
  }

  @SuppressWarnings("ReferenceEquality")
  private boolean ownsElements() {
    return elements == ownElements;
  }

  @Override
  void encodeValues(int from, int to, BlockWriter out) {
    if (!ownsElements()) {
      Column endToEnd = Columns.create(type);
      endToEnd.append(this, from, to - from);
      endToEnd.encodeValues(0, to - from, out);
      return;
    }
    out.putInts(lengths, from, to);
    for (Column column : elements) {
      column.encode(elementsBefore(from), elementsBefore(to), out);
    }
  }

  @Override
  void decodeValues(int count, BlockReader in) {
    int length = decodeLengths(count, elements[0].size, in);
    for (Column column : elements) {
      column.decode(length, in);
    }
  }

  @Override
  long hashValue(int row) {
    long hash = lengths[row];
    for (Column column : elements) {
      for (int i = 0; i < lengths[row]; i++) {
        hash = RowHasher.add(hash, column, starts[row] + i);
      }
    }
    return hash;
  }

  @Override
  long valueBytes(int from, int to) {
    long bytes = (long) (to - from) * Integer.BYTES;
    for (Column column : elements) {
      if (ownsElements()) {
        bytes += column.bytes(elementsBefore(from), elementsBefore(to));
      } else if (column instanceof LongColumn) {
        bytes += totalLength(from, to) * (1 + Long.BYTES);
      } else {
        for (int row = from; row < to; row++) {
          bytes += column.bytes(starts[row], starts[row] + lengths[row]);
        }
      }
    }
    return bytes;
  }

  @Override
  public long retainedBytes() {
    long bytes = slotBytes();
    for (Column column : ownElements) {
      bytes += column.retainedBytes();
    }
    return bytes;
  }

  @Override
  public @Nullable ColumnarArray getArray(int row) {
    return isNullAt(row) ? null : new ColumnarArray(elements[0], starts[row], lengths[row]);
  }

  @Override
  public @Nullable ColumnarMap getMap(int row) {
    return isNullAt(row)
        ? null
        : new ColumnarMap(elements[0], elements[1], starts[row], lengths[row]);
  }
}
