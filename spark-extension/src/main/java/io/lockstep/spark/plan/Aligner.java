package io.lockstep.spark.plan;

import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.function.Predicate;
import java.util.function.ToDoubleFunction;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.apache.spark.sql.internal.SQLConf;

/**
 * Chooses the layout that leaves the most bytes where they are. Spark's own choice for a node with
 * many children would shuffle lanes that already align.
 *
 * @param cores how many tasks the cluster runs at once
 */
record Aligner(SQLConf conf, int cores) {
  private record Buckets(List<Integer> parts, int count) {}

  Alignment align(List<Placement> lanes, int keyParts) {
    List<Integer> allParts = IntStream.range(0, keyParts).boxed().toList();
    Optional<Buckets> best =
        lanes.stream()
            .filter(lane -> lane.count() > 0)
            .map(lane -> new Buckets(lane.hashedParts(), lane.count()))
            .distinct()
            .max(
                Comparator.<Buckets>comparingDouble(buckets -> bytes(lanes, within(buckets)))
                    .thenComparingInt(Buckets::count));
    if (best.isEmpty()) {
      return shuffled(lanes, allParts, 0);
    }
    Buckets buckets = best.get();
    List<Placement> aligned = lanes.stream().filter(within(buckets)).toList();
    int tasks = tasks(aligned, buckets);
    if (wouldCrowd(lanes, aligned, buckets.parts().size() < keyParts, tasks)) {
      return shuffled(lanes, allParts, conf.numShufflePartitions());
    }
    List<Integer> stored =
        heaviest(
                aligned.stream().map(Placement::sortedParts).filter(parts -> !parts.isEmpty()),
                parts -> bytes(aligned, lane -> lane.isSortedBy(parts.get(0))))
            .orElse(List.of());
    return new Alignment(
        buckets.parts(),
        tasks,
        Stream.of(stored, buckets.parts(), allParts).flatMap(List::stream).distinct().toList());
  }

  /** Whether a merge beats a broadcast: every lane is read in order, and nothing is lost by it. */
  boolean beatsBroadcast(DraftChain chain) {
    // Spark's dynamic pruning reuses the broadcast, and is dropped without it.
    if (!chain.lanes.stream()
        .map(DraftLane::table)
        .allMatch(table -> table != null && !table.prunedDynamically())) {
      return false;
    }
    List<Placement> lanes = chain.lanes.stream().map(DraftLane::placementAsTable).toList();
    Alignment alignment = align(lanes, chain.nullSafe.size());
    return lanes.stream().allMatch(alignment::readsInOrder)
        && (alignment.tasks() >= cores
            || !isTooLarge(bytes(lanes, lane -> true), alignment.tasks()));
  }

  /** Keeps the column order of the largest lane that Spark hashes on the whole key anyway. */
  private static Alignment shuffled(List<Placement> lanes, List<Integer> allParts, int tasks) {
    List<Integer> parts =
        heaviest(
                lanes.stream()
                    .map(Placement::hashedParts)
                    .filter(
                        hashed -> hashed.size() == allParts.size() && hashed.containsAll(allParts)),
                hashed -> bytes(lanes, lane -> lane.hashedParts().equals(hashed)))
            .orElse(allParts);
    return new Alignment(parts, tasks, parts);
  }

  /** Whether the shuffled lanes would be worse off in these buckets than in Spark's partitions. */
  private boolean wouldCrowd(
      List<Placement> lanes, List<Placement> aligned, boolean onPartOfKey, int tasks) {
    double kept = bytes(aligned, lane -> true);
    double moved = bytes(lanes, lane -> true) - kept;
    return moved > kept
        && isTooLarge(moved, tasks)
        && (onPartOfKey || tasks < conf.numShufflePartitions());
  }

  private boolean isTooLarge(double bytes, int tasks) {
    return bytes / tasks > conf.filesMaxPartitionBytes();
  }

  /**
   * With fewer tasks than buckets a lane merges files, and with more it reads each several times.
   * This takes the most tasks that at most double the bytes read, but enough for every core.
   */
  private int tasks(List<Placement> aligned, Buckets buckets) {
    int most = buckets.count();
    List<Integer> counts =
        IntStream.rangeClosed(1, most)
            .filter(tasks ->
                most % tasks == 0
                    && aligned.stream().allMatch(lane -> lane.fits(buckets.parts(), tasks)))
            .boxed()
            .toList();
    int enough =
        counts.stream().filter(tasks -> tasks >= Math.max(2, cores)).findFirst().orElse(most);
    return counts.stream()
        .filter(tasks -> bytesRead(aligned, tasks) <= 2 * bytesRead(aligned, 1))
        .reduce(enough, Math::max);
  }

  private static double bytesRead(List<Placement> lanes, int tasks) {
    return lanes.stream()
        .mapToDouble(lane -> lane.bytes() * Math.max(1, tasks / lane.count()))
        .sum();
  }

  /** Counts that only share a small divisor, such as 4 and 6, do not align. */
  private static Predicate<Placement> within(Buckets buckets) {
    return lane -> lane.fits(buckets.parts(), buckets.count()) && lane.count() <= buckets.count();
  }

  /** Counts each lane as a byte more, so that empty tables align too. */
  private static double bytes(List<Placement> lanes, Predicate<Placement> which) {
    return lanes.stream().filter(which).mapToDouble(lane -> lane.bytes() + 1).sum();
  }

  private static <T> Optional<T> heaviest(Stream<T> choices, ToDoubleFunction<T> weight) {
    return choices.distinct().max(Comparator.comparingDouble(weight));
  }
}
