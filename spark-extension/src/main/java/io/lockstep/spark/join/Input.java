package io.lockstep.spark.join;

import io.lockstep.spark.columns.BatchSource;
import io.lockstep.spark.columns.BlockStream;
import io.lockstep.spark.columns.KeyColumn;
import io.lockstep.spark.columns.KeyedBatch;
import java.util.List;
import java.util.function.UnaryOperator;
import org.apache.spark.sql.types.DataType;
import org.jspecify.annotations.Nullable;

/**
 * A lane's rows in one task.
 *
 * @param sorted whether they come in the order of the key
 * @param shuffled set if they can be had as blocks instead
 */
record Input(
    BatchSource source,
    List<DataType> types,
    List<KeyColumn> key,
    boolean sorted,
    @Nullable Shuffled shuffled) {
  /**
   * A shuffle's blocks, and what makes the lane's columns of their rows. Lanes agree on each key's
   * slice.
   */
  record Shuffled(BlockStream blocks, UnaryOperator<BatchSource> toLane) {}

  KeyedBatch newBatch() {
    return new KeyedBatch(types, key);
  }

  /** The same lane, with other rows in no order. */
  Input withSource(BatchSource other) {
    return new Input(other, types, key, false, null);
  }
}
