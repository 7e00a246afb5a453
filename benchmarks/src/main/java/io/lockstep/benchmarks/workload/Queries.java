package io.lockstep.benchmarks.workload;

import static java.util.stream.Collectors.joining;

import java.util.List;
import java.util.Optional;

/** The forms of query that the workloads take. */
final class Queries {
  private Queries() {}

  static String inner(List<Lane> lanes) {
    return chain("INNER", lanes);
  }

  /** Joins every lane, and takes the payload of every tenth. */
  static String innerWithFewPayloads(List<Lane> lanes) {
    return totals(lanes.stream().filter(lane -> lane.number() % 10 == 0).toList())
        + joined("INNER", lanes);
  }

  static String left(List<Lane> lanes) {
    return chain("LEFT", lanes);
  }

  static String full(List<Lane> lanes) {
    return chain("FULL", lanes);
  }

  /**
   * Keeps the first lane's rows by a semi or anti join with each other lane.
   *
   * @param condition more of the ON clause, with {@code #} for the other lane's number
   */
  static String filtering(String joinType, String condition, List<Lane> lanes) {
    String first = lanes.getFirst().name();
    return totals(lanes.subList(0, 1))
        + first
        + lanes.stream()
            .skip(1)
            .map(lane ->
                " %1$s JOIN %2$s ON %3$s.k = %2$s.k %4$s"
                    .formatted(
                        joinType, lane.name(), first, condition.replace("#", "" + lane.number())))
            .collect(joining());
  }

  /** Groups an inner chain, then reduces the groups to a row that depends on each. */
  static String grouped(String key, List<Lane> lanes) {
    String sum = lanes.stream().map(lane -> "v" + lane.number()).collect(joining(" + "));
    return "SELECT count(*), sum(n * n), sum(total % 1000) FROM (SELECT count(*) AS n, sum("
        + sum
        + ") AS total FROM "
        + joined("INNER", lanes)
        + " GROUP BY "
        + key
        + ")";
  }

  /** An inner chain whose last lane is summed by the key first. */
  static String withGroups(List<Lane> lanes) {
    return withLast("SELECT k, sum(v%1$d) AS v%1$d FROM %2$s GROUP BY k", lanes);
  }

  /** The same with only the greatest row of each key. */
  static String withFirstRows(List<Lane> lanes) {
    return withLast(
        "SELECT k, v%1$d FROM (SELECT *, row_number() OVER (PARTITION BY k ORDER BY v%1$d DESC) AS n FROM %2$s) WHERE n = 1",
        lanes);
  }

  private static String withLast(String form, List<Lane> lanes) {
    Lane last = lanes.getLast();
    return totals(lanes)
        + joined("INNER", lanes.subList(0, lanes.size() - 1))
        + " JOIN (%s) USING (k)".formatted(form.formatted(last.number(), last.name()));
  }

  /** Joins the first lane with all of the others' rows. */
  static String withUnion(List<Lane> lanes) {
    return totals(lanes.subList(0, 2))
        + lanes.getFirst().name()
        + lanes.stream()
            .skip(1)
            .map(lane -> "SELECT * FROM " + lane.name())
            .collect(joining(" UNION ALL ", " JOIN (", ") USING (k)"));
  }

  /** All of an inner chain's rows, and a query that depends on each of their values. */
  static Workload written(String name, String group, List<Lane> lanes) {
    String columns = lanes.stream().flatMap(Lane::columns).distinct().collect(joining(", "));
    return new Workload(
        name,
        group,
        lanes,
        "SELECT " + columns + " FROM " + joined("INNER", lanes),
        Optional.of(totals(lanes).replace("count(*)", "count(*), sum(k)") + Workload.WRITTEN));
  }

  private static String chain(String joinType, List<Lane> lanes) {
    return totals(lanes) + joined(joinType, lanes);
  }

  private static String totals(List<Lane> lanes) {
    return lanes.stream()
        .flatMap(Lane::aggregates)
        .collect(joining(", ", "SELECT count(*), ", " FROM "));
  }

  private static String joined(String joinType, List<Lane> lanes) {
    String key = String.join(", ", lanes.getFirst().key().columns());
    return lanes.getFirst().name()
        + lanes.stream()
            .skip(1)
            .map(lane -> " %s JOIN %s USING (%s)".formatted(joinType, lane.name(), key))
            .collect(joining());
  }
}
