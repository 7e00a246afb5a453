package io.lockstep.kernels.hash;

import io.lockstep.kernels.keys.Keys;
import org.jspecify.annotations.Nullable;

/**
 * An index over some keys, which must not change while it is in use. It numbers the rows by
 * <em>place</em>: rows with one key have neighbouring places, in their own order. Where no key
 * repeats, a row's place is the row. Any number of threads may read it, each with its own {@link
 * Probe}.
 */
public final class HashTable {
  /** The most that a table and its build take for each row, besides the keys. */
  public static final int BYTES_PER_ROW = 40;

  /** The most that any one of their arrays takes for each row. */
  public static final int ARRAY_BYTES_PER_ROW = 18;

  /** The most rows in one table. */
  public static final int MOST_ROWS = 1 << 29;

  /** Both by place. */
  static final class Runs {
    final int[] rows;

    /** Set where a run starts. */
    final int[] ends;

    Runs(int count) {
      rows = new int[count];
      ends = new int[count];
    }
  }

  final Keys keys;
  final int size;
  final KeyHash hash;

  /** A slot's number is the place where its key's run starts. */
  final Groups groups;

  /** Null if no key repeats. */
  final @Nullable Runs runs;

  HashTable(Keys keys, int size, KeyHash hash, Groups groups, @Nullable Runs runs) {
    this.keys = keys;
    this.size = size;
    this.hash = hash;
    this.groups = groups;
    this.runs = runs;
  }

  /** Indexes the first rows of the keys. Those that are NULL get a place, and are never found. */
  public static HashTable build(Keys keys, int rows, Workers workers) {
    return build(keys, rows, workers, new SpareArrays());
  }

  /** The same, as one of many builds. */
  public static HashTable build(Keys keys, int rows, Workers workers, SpareArrays spares) {
    if (rows > MOST_ROWS) {
      throw new IllegalArgumentException(
          "A hash table holds at most "
              + MOST_ROWS
              + " rows, not "
              + rows
              + "; partition them first.");
    }
    return new TableBuilder(keys, rows, KeyHash.STANDARD, workers, spares).build();
  }

  /** The place where the run of a row's key starts, or -1. It is blind to NULLs. */
  int find(Keys sought, int row, long itsHash) {
    int slot = groups.search(itsHash, sought, row, keys, runs == null ? null : runs.rows);
    return slot < 0 ? -1 : groups.number(slot);
  }

  public int rowAt(int place) {
    return runs == null ? place : runs.rows[place];
  }

  /** The end of the run that starts at a place. */
  public int runEnd(int place) {
    return runs == null ? place + 1 : runs.ends[place];
  }

  public int longestRun() {
    int longest = Math.min(size, 1);
    for (int place = 0; runs != null && place < size; place++) {
      longest = Math.max(longest, runs.ends[place] - place);
    }
    return longest;
  }

  /** The bytes of heap that the table takes, besides the keys. */
  public long bytes() {
    return (long) groups.words.length * Long.BYTES + (runs == null ? 0 : 2L * Integer.BYTES * size);
  }
}
