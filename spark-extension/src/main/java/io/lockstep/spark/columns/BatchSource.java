package io.lockstep.spark.columns;

import io.lockstep.kernels.keys.Keys;

/** A stream of rows that is read straight into its consumer's columns. Not thread-safe. */
public interface BatchSource extends AutoCloseable {
  /**
   * Appends at least one row, and about a batch at most (see {@link Limits}), to the leading
   * columns. Returns false, now and from then on, when there are none left.
   */
  boolean read(Batch into);

  /**
   * Allows a source that is sorted on one column to leave out unread rows below the key, which is
   * that column's value as it is.
   */
  default void skipBelow(Keys keys, int row) {}

  /**
   * True only if it is sorted on one column, and has found each row so far above the one before.
   */
  default boolean hasDistinctKeys() {
    return false;
  }

  /** How many rows to make room for before the first read: 0 if that is not known. */
  default long knownRows() {
    return 0;
  }

  /** Frees files and memory. It may be called more than once. */
  @Override
  default void close() {}
}
