package io.lockstep.spark.scan.parquet;

import io.lockstep.spark.columns.Column;

/** The values of one page, without its NULLs. */
interface Values {
  /** Appends the next values. */
  void read(Column into, int count);

  /**
   * The least that a value is above the one before, if the page shows that without being decoded;
   * or else a negative number.
   */
  default long leastStep() {
    return -1;
  }
}
