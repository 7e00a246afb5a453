package io.lockstep.spark.sort;

import io.lockstep.spark.columns.KeyColumn;
import io.lockstep.spark.columns.KeyedBatch;
import io.lockstep.spark.columns.Workspace;
import java.util.List;
import org.apache.spark.sql.types.DataType;

/** Rows of some types, the key to put them in order by, and the task's room for doing so. */
public record Order(List<DataType> types, List<KeyColumn> key, Workspace workspace) {
  public KeyedBatch newBatch() {
    return new KeyedBatch(types, key);
  }
}
