package io.lockstep.spark.join;

import io.lockstep.spark.columns.BatchSource;
import io.lockstep.spark.columns.KeyColumn;
import io.lockstep.spark.columns.KeyedBatch;
import java.util.List;
import org.apache.spark.sql.types.DataType;

/** A lane's rows in one task, and whether they come in the order of its key. */
record Input(BatchSource source, List<DataType> types, List<KeyColumn> key, boolean sorted) {
  KeyedBatch newBatch() {
    return new KeyedBatch(types, key);
  }

  /** The same lane, with other rows in no order. */
  Input withSource(BatchSource other) {
    return new Input(other, types, key, false);
  }
}
