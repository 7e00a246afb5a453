package io.lockstep.spark.exec;

import io.lockstep.spark.columns.KeyColumn;
import io.lockstep.spark.columns.Limits;
import java.io.Serializable;
import java.util.List;
import org.apache.spark.sql.catalyst.expressions.BoundReference;
import org.apache.spark.sql.catalyst.expressions.Expression;

/**
 * How a lane's rows are dealt out and ordered.
 *
 * @param bucketKey the bucket columns, bound to the output
 * @param key the order, bound to the output
 * @param declaredSorted whether the tables claim to be sorted by the key's first column
 */
public record LaneLayout(
    List<Expression> bucketKey,
    int tasks,
    List<Expression> key,
    boolean declaredSorted,
    Limits limits)
    implements Serializable {
  /** The splits that Spark's scan would read, each as it is stored. */
  public static LaneLayout unordered(Limits limits) {
    return new LaneLayout(List.of(), 0, List.of(), false, limits);
  }

  /** The same, said of other columns. */
  public LaneLayout on(List<Expression> otherBucketKey, List<Expression> otherKey) {
    return new LaneLayout(otherBucketKey, tasks, otherKey, declaredSorted, limits);
  }

  /** For a key that is of columns. */
  List<KeyColumn> keyColumns() {
    return key.stream().map(part -> new KeyColumn(((BoundReference) part).ordinal())).toList();
  }

  boolean isBucketed() {
    return tasks > 0;
  }
}
