package io.lockstep.spark.totals;

import io.lockstep.spark.columns.Batch;
import io.lockstep.spark.columns.Column;

/**
 * Sorts rows into groups, and keeps their totals. A group's row has its key, and then a column for
 * each total.
 */
interface Grouping {
  /** Takes the key's columns, and one input for each total. It may append finished groups. */
  void add(Column[] key, Column[] inputs, int rows, Batch output);

  /** Follows the last rows. It may append finished groups. */
  void end(Batch output);

  /** Appends some of the groups that must go before more rows are added, if there are any. */
  default void drain(Batch output) {}

  /** The working buffers, which the caller accounts for. */
  long retainedBytes();
}
