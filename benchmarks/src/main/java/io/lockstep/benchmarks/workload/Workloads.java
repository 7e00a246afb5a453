package io.lockstep.benchmarks.workload;

import static io.lockstep.benchmarks.workload.Payload.ARRAY;
import static io.lockstep.benchmarks.workload.Payload.DOUBLE;
import static io.lockstep.benchmarks.workload.Payload.INT;
import static io.lockstep.benchmarks.workload.Payload.LONG;
import static io.lockstep.benchmarks.workload.Payload.NARROW_DECIMAL;
import static io.lockstep.benchmarks.workload.Payload.STRING;
import static io.lockstep.benchmarks.workload.Payload.STRUCT;
import static io.lockstep.benchmarks.workload.Payload.WIDE_DECIMAL;

import java.util.List;
import java.util.function.Function;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** Every workload of the benchmark. */
public final class Workloads {
  private static final String CO_SORTED = "co-sorted";
  private static final String UNSORTED = "unsorted";
  private static final String UNSORTED_SHAPES = "unsorted-shapes";
  private static final String SHAPES = "shapes";
  private static final String COMPUTED_LANES = "computed-lanes";

  private final double scale;

  private Workloads(double scale) {
    this.scale = scale;
  }

  /** The workloads, with the rows of each lane multiplied by {@code scale}. */
  public static List<Workload> at(double scale) {
    return new Workloads(scale).all();
  }

  public static Workload named(String name, double scale) {
    return at(scale).stream()
        .filter(workload -> workload.name().equals(name))
        .findFirst()
        .orElseThrow();
  }

  private List<Workload> all() {
    List<Lane> dense = lanes("dense", 4, 12_000_000, Key.DENSE, LONG);
    List<Lane> features =
        lanes("features", 9, 3_000_000, 0.7, Key.DENSE, List.of(LONG, DOUBLE, INT, STRING), 1);
    List<Lane> unsorted =
        lanes("unsorted", 4, 12_000_000, share(4), Key.DENSE, List.of(LONG), Lane.UNSORTED);
    List<Lane> md5 = lanes("md5", 4, 4_000_000, Key.MD5, LONG);
    List<Lane> appended = lanes("appended", 4, 3_000_000, share(4), Key.DENSE, List.of(LONG), 30);
    List<Lane> hundred = lanes("hundred", 100, 400_000, Key.DENSE, LONG);
    List<Lane> parents = lanes("parent", 2, 4_000_000, Key.DENSE, LONG);
    // Four rows to a key on average; then log-uniform keys, of which the first has 4% of the rows.
    Lane children =
        extra("child", 16_000_000, 1, Key.of(Payload.below(scaled(4_000_000), 50) + " * 7"));
    Lane skewed =
        extra(
            "skewed",
            12_000_000,
            1,
            Key.of("floor(pow(%d, %s)) * 7".formatted(scaled(12_000_000), Payload.fraction(50))));
    Lane small = extra("small", 12_000_000, 0.0001, Key.DENSE);
    Payload[] sparse =
        Stream.of(LONG, DOUBLE, INT, STRING).map(Payload::mostlyNull).toArray(Payload[]::new);
    Payload[] fifty = IntStream.range(0, 50).mapToObj(Payload::numbered).toArray(Payload[]::new);
    List<Workload> coSorted =
        List.of(
            of("inner2", CO_SORTED, dense.subList(0, 2), Queries::inner),
            of("inner4", CO_SORTED, dense, Queries::inner),
            of(
                "inner16",
                CO_SORTED,
                lanes("sixteen", 16, 2_500_000, Key.DENSE, LONG),
                Queries::inner),
            of("left9", CO_SORTED, features, Queries::left),
            of("full9", CO_SORTED, features, Queries::full),
            of("string4", CO_SORTED, md5, Queries::inner));
    List<Workload> others =
        List.of(
            of("unsorted4", UNSORTED, unsorted, Queries::inner),
            of("unsorted2", UNSORTED_SHAPES, unsorted.subList(0, 2), Queries::inner),
            of(
                "unsorted-full",
                UNSORTED_SHAPES,
                unsortedCopies(features.subList(0, 4)),
                Queries::full),
            of(
                "unsorted-string",
                UNSORTED_SHAPES,
                unsortedCopies(md5.subList(0, 3)),
                Queries::inner),
            of(
                "unsorted-skewed",
                UNSORTED_SHAPES,
                plus(unsorted.subList(0, 2), skewed.unsorted()),
                Queries::inner),
            of(
                "mixed",
                UNSORTED_SHAPES,
                plus(dense.subList(0, 3), unsorted.get(3)),
                Queries::inner),
            filtering("semi", "SEMI", "", dense),
            filtering("semi-condition", "SEMI", "AND v0 < v# + 500000", dense),
            filtering("anti", "ANTI", "", dense),
            filtering("anti-condition", "ANTI", "AND v0 > v# + 250000", dense),
            inner("one-to-many", plus(parents, children)),
            inner("composite", lanes("composite", 4, 6_000_000, Key.COMPOSITE, LONG)),
            inner("many-files", appended),
            inner("random-keys", lanes("random", 4, 10_000_000, Key.RANDOM, LONG)),
            inner("long-prefix", lanes("prefixed", 4, 4_000_000, Key.LONG_PREFIX, LONG)),
            inner("skewed", plus(dense.subList(0, 2), skewed)),
            inner("small-lane", plus(dense, small)),
            of("selective", SHAPES, dense, lanes -> Queries.inner(lanes) + " WHERE v3 < 10000"),
            inner("null-heavy", lanes("sparse", 4, 5_000_000, Key.DENSE, sparse)),
            inner("decimal", lanes("money", 4, 2_000_000, Key.DENSE, NARROW_DECIMAL, WIDE_DECIMAL)),
            inner("nested", lanes("nested", 4, 2_500_000, Key.DENSE, STRUCT, ARRAY)),
            of("inner100", SHAPES, hundred, Queries::innerWithFewPayloads),
            inner("wide500", lanes("wide", 10, 200_000, Key.DENSE, fifty)),
            of("grouped", SHAPES, plus(parents, children), lanes -> Queries.grouped("k", lanes)),
            of(
                "by-label",
                SHAPES,
                features.subList(0, 4),
                lanes -> Queries.grouped("s0, n1", lanes)),
            of(
                "text-filter",
                SHAPES,
                features.subList(0, 4),
                lanes ->
                    Queries.inner(lanes)
                        + " WHERE s0 LIKE '%1%' AND s1 NOT IN ('label-7', 'label-30')"),
            Queries.written("written", SHAPES, dense),
            of("grouped-lane", COMPUTED_LANES, plus(parents, children), Queries::withGroups),
            of("latest-row", COMPUTED_LANES, plus(parents, children), Queries::withFirstRows),
            of("union-lane", COMPUTED_LANES, dense.subList(0, 3), Queries::withUnion),
            of(
                "unsorted-groups",
                COMPUTED_LANES,
                List.of(unsorted.getFirst(), skewed.unsorted()),
                Queries::withGroups));
    return Stream.of(
            coSorted.stream(), coSorted.stream().map(Workloads::inLockstepFormat), others.stream())
        .flatMap(group -> group)
        .toList();
  }

  /** The query of inner100, over its first lanes. */
  public static Workload longChain(int lanes, double scale) {
    return of(
        "inner" + lanes,
        SHAPES,
        named("inner100", scale).lanes().subList(0, lanes),
        Queries::innerWithFewPayloads);
  }

  private static Workload inLockstepFormat(Workload workload) {
    String sql = workload.sql();
    for (Lane lane : workload.lanes()) {
      sql = sql.replaceAll("\\b" + lane.name() + "\\b", lane.inLockstepFormat().name());
    }
    return new Workload(
        workload.name() + "-lockstep",
        "lockstep-format",
        workload.lanes().stream().map(Lane::inLockstepFormat).toList(),
        sql);
  }

  private static Workload of(
      String name, String group, List<Lane> lanes, Function<List<Lane>, String> query) {
    return new Workload(name, group, lanes, query.apply(lanes));
  }

  private static Workload inner(String name, List<Lane> lanes) {
    return of(name, SHAPES, lanes, Queries::inner);
  }

  private static Workload filtering(
      String name, String joinType, String condition, List<Lane> lanes) {
    return new Workload(name, SHAPES, lanes, Queries.filtering(joinType, condition, lanes));
  }

  private List<Lane> lanes(String family, int count, long ids, Key key, Payload... payload) {
    return lanes(family, count, ids, share(count), key, List.of(payload), 1);
  }

  private List<Lane> lanes(
      String family,
      int count,
      long ids,
      double share,
      Key key,
      List<Payload> payload,
      int appends) {
    return IntStream.range(0, count)
        .mapToObj(
            number -> new Lane(family, number, scaled(ids), share, key, payload, appends, false))
        .toList();
  }

  /** A lane to join with a family of up to nine, whose column names it must not share. */
  private Lane extra(String family, long ids, double share, Key key) {
    return new Lane(family, 9, scaled(ids), share, key, List.of(LONG), 1, false);
  }

  private static List<Lane> unsortedCopies(List<Lane> lanes) {
    return lanes.stream().map(Lane::unsorted).toList();
  }

  private static List<Lane> plus(List<Lane> lanes, Lane last) {
    return Stream.concat(lanes.stream(), Stream.of(last)).toList();
  }

  /** The share of the ids in each lane at which half of a lane's rows are in all the others. */
  private static double share(int lanes) {
    return StrictMath.pow(0.5, 1.0 / (lanes - 1));
  }

  private long scaled(long ids) {
    return Math.max(1, Math.round(ids * scale));
  }
}
