package io.lockstep.spark.columns;

import io.lockstep.kernels.keys.Buffers;
import io.lockstep.kernels.keys.ByteKeys;
import java.util.Arrays;
import java.util.List;
import org.apache.spark.sql.types.DataType;

/**
 * Numbers the distinct keys of a stream of batches, in the order of their first rows. Keys are
 * equal if their columns hold the same bits. Each row first takes the group that has its hash, and
 * the keys are then compared a column at a time.
 */
public final class GroupTable {
  /** The most that the slots take for each group, just after they have grown. */
  public static final int SLOT_BYTES_PER_GROUP = 4 * Long.BYTES;

  private static final int FIRST_BITS = 10;
  private static final long ODD = 0x9E3779B97F4A7C15L;
  private static final long NUMBER = 0xFFFFFFFFL;

  private final Batch keys;
  private final ByteKeys sought = new ByteKeys();
  private final ByteKeys stored = new ByteKeys();

  /** The upper half of a hash, over one more than a group's number; or 0. At most half are used. */
  private long[] slots = new long[1 << FIRST_BITS];

  private long[] hashes = new long[0];
  private long[] scratch = new long[0];
  private int[] groups = new int[0];
  private int[] firstRows = new int[0];

  /** Each type must be held as a long or as bytes. */
  public GroupTable(List<DataType> types) {
    keys = new Batch(types);
  }

  /** A row for each group. */
  public Batch keys() {
    return keys;
  }

  /** The group of each row, until the next call. */
  public int[] assign(Column[] key, int rows) {
    hashes = Buffers.atLeast(hashes, rows);
    scratch = Buffers.atLeast(scratch, rows);
    groups = Buffers.atLeast(groups, rows);
    firstRows = Buffers.atLeast(firstRows, rows);
    Arrays.fill(hashes, 0, rows, 0);
    for (Column column : key) {
      hash(column, rows);
    }
    makeRoom((long) keys.size() + rows);
    addKeys(key, takeByHash(rows));

    Arrays.fill(scratch, 0, rows, 0);
    for (int part = 0; part < key.length; part++) {
      compare(key[part], keys.column(part), 0, rows);
    }
    for (int row = 0; row < rows; row++) {
      if (scratch[row] != 0) {
        takeByKey(key, row);
      }
    }
    return groups;
  }

  public long retainedBytes() {
    return keys.retainedBytes() + (slots.length + 3L * hashes.length) * Long.BYTES;
  }

  private void hash(Column column, int rows) {
    long[] values = scratch;
    if (column instanceof BytesColumn bytes) {
      bytes.show(sought);
      sought.hash(0, rows, 0, values);
    } else {
      values = ((LongColumn) column).values;
    }
    long[] out = hashes;
    byte[] nulls = column.nulls;
    for (int row = 0; row < rows; row++) {
      long value = values[row] ^ ((values[row] ^ ODD) & -nulls[row]);
      long product = (Long.rotateLeft(out[row], 23) + value) * ODD;
      out[row] = (product ^ (product >>> Integer.SIZE)) * ODD;
    }
  }

  /** Lists the rows that start a group, and returns their number. */
  private int takeByHash(int rows) {
    long[] table = slots;
    int known = keys.size();
    int added = 0;
    for (int row = 0; row < rows; row++) {
      long hash = hashes[row];
      int slot = find(hash, home(hash));
      if (table[slot] == 0) {
        table[slot] = entry(hash, known + added);
        firstRows[added++] = row;
      }
      groups[row] = (int) table[slot] - 1;
    }
    return added;
  }

  /** For a row whose hash another key has too. */
  private void takeByKey(Column[] key, int row) {
    long hash = hashes[row];
    for (int slot = home(hash); scratch[row] != 0; slot++) {
      slot = find(hash, slot);
      if (slots[slot] == 0) {
        slots[slot] = entry(hash, keys.size());
        firstRows[0] = row;
        addKeys(key, 1);
      }
      groups[row] = (int) slots[slot] - 1;
      scratch[row] = 0;
      for (int part = 0; part < key.length; part++) {
        compare(key[part], keys.column(part), row, row + 1);
      }
    }
  }

  private void addKeys(Column[] key, int count) {
    for (int part = 0; count > 0 && part < key.length; part++) {
      keys.column(part).append(key[part], firstRows, 0, count);
    }
  }

  /** Sets some bit of {@link #scratch} for each row that differs from its group. */
  private void compare(Column column, Column ofGroups, int from, int to) {
    int[] numbers = groups;
    long[] differences = scratch;
    for (int row = from; (column.mayHaveNulls || ofGroups.mayHaveNulls) && row < to; row++) {
      differences[row] |= column.nulls[row] ^ ofGroups.nulls[numbers[row]];
    }
    if (column instanceof BytesColumn bytes) {
      bytes.show(sought);
      ((BytesColumn) ofGroups).show(stored);
      for (int row = from; row < to; row++) {
        differences[row] |= sought.sameValue(row, stored, numbers[row]) ? 0 : 1;
      }
      return;
    }
    long[] values = ((LongColumn) column).values;
    long[] theirs = ((LongColumn) ofGroups).values;
    for (int row = from; row < to; row++) {
      differences[row] |= (values[row] ^ theirs[numbers[row]]) & (column.nulls[row] - 1);
    }
  }

  private static long entry(long hash, int group) {
    return (hash & ~NUMBER) | (group + 1);
  }

  private int home(long hash) {
    return (int) (hash >>> Long.numberOfLeadingZeros(slots.length - 1));
  }

  /** The first slot from there on that is free or has the hash. */
  private int find(long hash, int from) {
    long[] table = slots;
    int slot = from & (table.length - 1);
    while ((table[slot] ^ hash) >>> Integer.SIZE != 0 && table[slot] != 0) {
      slot = (slot + 1) & (table.length - 1);
    }
    return slot;
  }

  private void makeRoom(long entries) {
    if (2 * entries <= slots.length) {
      return;
    }
    long[] old = slots;
    slots = new long[Math.toIntExact(4 * Long.highestOneBit(entries - 1))];
    for (long entry : old) {
      if (entry != 0) {
        int slot = home(entry);
        while (slots[slot] != 0) {
          slot = (slot + 1) & (slots.length - 1);
        }
        slots[slot] = entry;
      }
    }
  }
}
