package io.lockstep.spark.plan;

import java.util.List;
import java.util.Optional;

/**
 * Where a lane's rows lie already, in terms of the chain's key.
 *
 * @param hashedParts the parts that it is partitioned on, in order; empty if it is not on the key
 * @param count its number of partitions, or 0 if Spark chooses it
 * @param scanned whether {@code LockstepScan} reads it, which can merge and split buckets
 * @param sortedParts the parts that its table claims to be sorted by
 */
record Placement(
    List<Integer> hashedParts,
    int count,
    boolean scanned,
    List<Integer> sortedParts,
    double bytes) {
  static Placement of(DraftLane lane, Optional<Hashing> hashing) {
    double bytes = Tables.bytes(lane.plan);
    BucketedTable table = lane.table();
    if (table != null && table.whySparkScans().isEmpty()) {
      List<Integer> parts = table.partsOf(table.spec().bucketColumnNames(), lane.key());
      if (parts.size() == table.spec().bucketColumnNames().size()) {
        return new Placement(
            parts,
            table.spec().numBuckets(),
            true,
            table.partsOf(table.spec().sortColumnNames(), lane.key()),
            bytes);
      }
    }
    List<Integer> parts = hashing.flatMap(known -> known.partsOf(lane.key())).orElse(List.of());
    return new Placement(
        parts, parts.isEmpty() ? 0 : hashing.orElseThrow().count(), false, List.of(), bytes);
  }

  /** Whether the lane can be read in that layout with no shuffle. */
  boolean fits(List<Integer> parts, int tasks) {
    return count > 0
        && tasks > 0
        && hashedParts.equals(parts)
        && (count == tasks || (scanned && (count % tasks == 0 || tasks % count == 0)));
  }

  boolean isSortedBy(int part) {
    return !sortedParts.isEmpty() && sortedParts.get(0) == part;
  }
}
