package io.lockstep.spark.columns;

/** A column that a file decoder can fill: values first, then the NULLs between them. */
public interface FlatColumn {
  /**
   * Moves the values from row {@code at} on apart, so that they become {@code count} rows with a
   * NULL wherever {@code defined} is 0. There must be one value for each 1.
   */
  void spread(int at, int[] defined, int count);
}
