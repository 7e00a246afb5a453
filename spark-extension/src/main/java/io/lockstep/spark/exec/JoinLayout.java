package io.lockstep.spark.exec;

import io.lockstep.spark.columns.Limits;
import java.io.Serializable;
import java.util.List;
import org.apache.spark.sql.catalyst.plans.physical.Partitioning;
import org.jspecify.annotations.Nullable;

/**
 * How a join's children must be laid out, and what that makes true of its output. A part is one
 * column of the key, numbered in sort order.
 *
 * @param childKeys by child and part: the index of the key's expression in the node's list
 * @param hashedParts the parts that rows are partitioned on, in order
 * @param tasks the number of partitions, or 0 to leave it to Spark
 * @param outputKeys by part: the output columns that equal it in every row
 * @param unpadded the children that have a row in every output row
 * @param inherited set if the node took the place of joins whose children Spark had aligned
 */
public record JoinLayout(
    List<List<Integer>> childKeys,
    List<Integer> hashedParts,
    int tasks,
    List<List<Integer>> outputKeys,
    List<Integer> unpadded,
    Limits limits,
    @Nullable Inherited inherited)
    implements Serializable {
  /** It follows from the children, so it takes no part in comparing plans. */
  public record Inherited(Partitioning partitioning) implements Serializable {
    @Override
    public boolean equals(@Nullable Object other) {
      return other instanceof Inherited;
    }

    @Override
    public int hashCode() {
      return 0;
    }
  }
}
