package io.lockstep.benchmarks.workload;

import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Collectors;

/**
 * One query of the benchmark.
 *
 * @param group the workloads that it shares a geometric mean with
 * @param sql text that both Spark and DuckDB accept
 * @param check empty if the query returns one row of numbers. Otherwise its rows are written to
 *     Parquet, as the table {@link #WRITTEN}, and this query reduces those to one.
 */
public record Workload(
    String name, String group, List<Lane> lanes, String sql, Optional<String> check) {
  public static final String WRITTEN = "written";

  public Workload(String name, String group, List<Lane> lanes, String sql) {
    this(name, group, lanes, sql, Optional.empty());
  }

  /** For each lane, a query that reads the same columns and does little else. */
  public List<String> bareScans() {
    Set<String> words = Set.copyOf(List.of(sql.split("\\W+")));
    return lanes.stream()
        .map(lane ->
            lane.columns()
                .filter(words::contains)
                .map(column -> "max(hash(" + column + "))")
                .collect(Collectors.joining(", ", "SELECT ", " FROM " + lane.name())))
        .toList();
  }
}
