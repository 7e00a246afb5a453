package io.lockstep.spark.scan.parquet;

import io.lockstep.spark.columns.Column;

/** The values of one page, without its NULLs. */
interface Values {
  /** Appends the next values. */
  void read(Column into, int count);
}
