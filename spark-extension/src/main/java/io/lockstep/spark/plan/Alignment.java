package io.lockstep.spark.plan;

import java.util.List;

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
}
