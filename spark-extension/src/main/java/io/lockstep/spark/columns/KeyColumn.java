package io.lockstep.spark.columns;

import java.io.Serializable;

/** One part of a key: a column of the batch, and whether a NULL in it equals another. */
public record KeyColumn(int ordinal, boolean nullSafe) implements Serializable {
  public KeyColumn(int ordinal) {
    this(ordinal, false);
  }
}
