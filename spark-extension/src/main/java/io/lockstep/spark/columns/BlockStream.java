package io.lockstep.spark.columns;

import org.jspecify.annotations.Nullable;

/** Blocks, one after another. */
public interface BlockStream {
  /** The next block, which is valid until the one after is asked for, or null at the end. */
  @Nullable Block nextBlock();
}
