package io.lockstep.benchmarks.workload;

import java.util.List;

/**
 * A column that each lane has, and what a query computes from it.
 *
 * @param column a Spark SQL select item over {@code id}, with {@code #} for the lane's number
 * @param aggregates select items that both Spark and DuckDB accept, with the same placeholder
 */
record Payload(String column, List<String> aggregates) {
  static final Payload LONG = of(below(1_000_000, 100) + " AS v#", "sum(v#)");
  static final Payload DOUBLE = of(fraction(200) + " AS d#", "max(d#)");
  static final Payload INT = of("CAST(" + below(100, 300) + " AS INT) AS n#", "sum(n#)");
  static final Payload STRING = of("concat('label-', " + below(50, 400) + ") AS s#", "count(s#)");
  static final Payload NARROW_DECIMAL = decimal("price#", "12, 2", 500);
  static final Payload WIDE_DECIMAL = decimal("balance#", "28, 6", 600);

  /** Counting the whole struct keeps an optimiser from extracting its fields below the join. */
  static final Payload STRUCT =
      of(
          "named_struct('x', %s, 'y', %s) AS point#".formatted(below(1000, 700), fraction(800)),
          "count(point#)",
          "sum(point#.x)",
          "max(point#.y)");

  static final Payload ARRAY =
      of(
          "sequence(%1$s, %1$s + %2$s) AS tags#".formatted(below(20, 900), below(4, 1000)),
          "count_if(array_contains(tags#, 7))");

  String name() {
    return column.substring(column.lastIndexOf(' ') + 1);
  }

  /** The same column, NULL in nine rows of ten. */
  Payload mostlyNull() {
    int alias = column.lastIndexOf(" AS ");
    String name = column.substring(alias);
    return new Payload(
        "IF(pmod(xxhash64(id, #, '%s'), 10) = 0, %s, NULL)%s"
            .formatted(name, column.substring(0, alias), name),
        aggregates);
  }

  /** One of any number of independent columns like {@link #LONG}. */
  static Payload numbered(int number) {
    String name = "v#_" + number;
    return of(below(1_000_000, 10_000 * (number + 1)) + " AS " + name, "sum(" + name + ")");
  }

  /** A number in [0, bound) that depends only on the row, the lane and the seed. */
  static String below(long bound, int seed) {
    return "pmod(xxhash64(id, %d + #), %d)".formatted(seed, bound);
  }

  /** A double in [0, 1) with all 53 bits random. */
  static String fraction(int seed) {
    return "(%s / %dD)".formatted(below(1L << 53, seed), 1L << 53);
  }

  private static Payload decimal(String name, String precisionAndScale, int seed) {
    return of(
        "CAST(%s * 0.01 AS DECIMAL(%s)) AS %s"
            .formatted(below(1_000_000_000, seed), precisionAndScale, name),
        "sum(" + name + ")");
  }

  private static Payload of(String column, String... aggregates) {
    return new Payload(column, List.of(aggregates));
  }
}
