package io.lockstep.spark.columns;

/** A column that a file decoder can fill: its parts first, then its own rows. */
public interface NestedColumn {
  Column[] parts();
}
