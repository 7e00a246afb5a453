package io.lockstep.spark.columns;

import io.lockstep.kernels.keys.Apart;
import io.lockstep.kernels.keys.ByteKeys;
import io.lockstep.kernels.keys.Keys;
import io.lockstep.kernels.keys.LongKeys;
import io.lockstep.kernels.keys.OrderCheck;
import java.util.List;
import org.apache.spark.sql.types.DataType;
import org.jspecify.annotations.Nullable;

/**
 * A batch and its keys, which order as Spark sorts ascending. A key of one integral or string
 * column is that column itself. Any other is encoded into bytes.
 */
public final class KeyedBatch {
  private final Batch rows;
  private final @Nullable KeyEncoder encoder;
  private final Column keyColumn;
  private final Keys keys;
  private int indexed;

  public KeyedBatch(List<DataType> types, List<KeyColumn> key) {
    rows = new Batch(types);
    Column first = rows.column(key.get(0).ordinal());
    Storage storage = Storage.of(first.dataType());
    boolean plain =
        key.size() == 1
            && !key.get(0).nullSafe()
            && (storage.ordersAsLong() || storage.ordersAsBytes());
    encoder = plain ? null : new KeyEncoder(rows, key);
    keyColumn = encoder == null ? first : encoder.encoded();
    keys = keyColumn instanceof LongColumn ? new LongKeys() : new ByteKeys();
  }

  /** The rows. After appending to them, call {@link #index}. */
  public Batch rows() {
    return rows;
  }

  /** The same object for the life of the batch. */
  public Keys keys() {
    return keys;
  }

  public int size() {
    return rows.size();
  }

  /** Whether the keys are a column's values as they are. */
  public boolean hasPlainKeys() {
    return encoder == null;
  }

  public boolean read(BatchSource source) {
    boolean more = Apart.get(() -> source.read(rows));
    index();
    return more;
  }

  /** Brings the keys up to date with the rows that were appended. */
  public void index() {
    if (encoder != null) {
      encoder.encode(indexed, size());
    }
    if (keyColumn instanceof LongColumn longs) {
      for (int row = indexed; longs.mayHaveNulls && row < longs.size; row++) {
        longs.values[row] = longs.nulls[row] != 0 ? Long.MIN_VALUE : longs.values[row];
      }
      ((LongKeys) keys).wrap(longs.values, longs.nulls, longs.mayHaveNulls);
    } else {
      ((BytesColumn) keyColumn).show((ByteKeys) keys);
    }
    indexed = size();
  }

  /** Whether the rows are in key order. If they are not, the keys are up to date afterwards. */
  public boolean isInOrder() {
    if (encoder != null && encoder.showsOrder(size())) {
      return true;
    }
    index();
    return new OrderCheck().accept(keys, 0, size());
  }

  public void dropFirst(int count) {
    rows.dropFirst(count);
    if (encoder != null) {
      keyColumn.dropFirst(count);
    }
    indexed -= count;
    index();
  }

  public void clear() {
    rows.clear();
    keyColumn.clear();
    indexed = 0;
    index();
  }

  public long retainedBytes() {
    return rows.retainedBytes() + (encoder == null ? 0 : keyColumn.retainedBytes());
  }
}
