package io.lockstep.benchmarks.workload;

import static java.util.stream.Collectors.joining;

import io.lockstep.examples.support.StoredTable;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/**
 * One generated table: a share of the ids in a range, each with a key and a payload.
 *
 * @param number seeds the choice of ids and the payload, and ends the payload's column names
 * @param appends how many writes fill the buckets, or {@link #UNSORTED}
 * @param lockstep whether it is in the lockstep format
 */
public record Lane(
    String family,
    int number,
    long ids,
    double share,
    Key key,
    List<Payload> payload,
    int appends,
    boolean lockstep) {
  /** Plain Parquet in random order. */
  static final int UNSORTED = 0;

  /** The same rows as plain Parquet. */
  Lane unsorted() {
    return new Lane("unsorted_" + family, number, ids, share, key, payload, UNSORTED, false);
  }

  Lane inLockstepFormat() {
    return new Lane("lockstep_" + family, number, ids, share, key, payload, appends, true);
  }

  public String name() {
    return family + "_" + number;
  }

  /** The directory's name follows the definition, so a changed lane never meets stale files. */
  public StoredTable table(Path data) {
    String directory = "%s-%08x".formatted(name(), queries().hashCode());
    return new StoredTable(
        name(), data.resolve(directory), appends == UNSORTED ? List.of() : key.columns(), lockstep);
  }

  /** Spark SQL for the rows of each write. The keys of different appends interleave. */
  public List<String> queries() {
    String columns = payload.stream().map(Payload::column).collect(joining(", "));
    String rows =
        "SELECT %s, %s FROM range(0, %d, 1, %d) WHERE pmod(xxhash64(id, #), 1000000) < %sD * 1000000"
            .formatted(key.selectItems(), columns, ids, StoredTable.BUCKETS, share);
    if (appends == UNSORTED) {
      return List.of(
          numbered(
              "SELECT /*+ REPARTITION(%d) */ * FROM (%s) SORT BY xxhash64(%s, #)"
                  .formatted(StoredTable.BUCKETS, rows, String.join(", ", key.columns()))));
    }
    return IntStream.range(0, appends)
        .mapToObj(append -> rows + " AND " + Payload.below(appends, 2000) + " = " + append)
        .map(this::numbered)
        .toList();
  }

  Stream<String> columns() {
    return Stream.concat(
        key.columns().stream(), payload.stream().map(Payload::name).map(this::numbered));
  }

  Stream<String> aggregates() {
    return payload.stream().flatMap(column -> column.aggregates().stream()).map(this::numbered);
  }

  private String numbered(String sql) {
    return sql.replace("#", Integer.toString(number));
  }
}
