package io.lockstep.spark.plan;

import io.lockstep.spark.columns.Limits;
import io.lockstep.spark.exec.LaneLayout;
import java.util.List;
import org.apache.spark.sql.catalyst.expressions.Expression;
import org.apache.spark.sql.catalyst.expressions.SubqueryExpression;

/**
 * The layout in which a chain's lanes meet.
 *
 * @param hashedParts the parts of the key that rows are partitioned on, in order
 * @param tasks the number of partitions, or 0 to leave it to Spark
 * @param sortedParts all parts of the key, in the order that rows are sorted by
 */
record Alignment(List<Integer> hashedParts, int tasks, List<Integer> sortedParts) {
  boolean takesAsItLies(Placement lane) {
    return lane.fits(hashedParts, tasks);
  }

  boolean readsInOrder(Placement lane) {
    return takesAsItLies(lane) && lane.isSortedBy(sortedParts.get(0));
  }

  /** For a lane that is scanned as it lies, whose key is bound to its columns. */
  LaneLayout layout(Placement lane, List<Expression> key, Limits limits) {
    return new LaneLayout(
        hashedParts.stream().map(key::get).toList(),
        tasks,
        // Spark would not find a subquery here. The join sorts by any parts that are left out.
        sortedParts.stream()
            .map(key::get)
            .takeWhile(part -> !SubqueryExpression.hasSubquery(part))
            .toList(),
        readsInOrder(lane),
        limits);
  }
}
