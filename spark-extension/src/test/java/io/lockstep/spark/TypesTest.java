package io.lockstep.spark;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.List;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;
import org.junit.jupiter.params.provider.ValueSource;

/** Keys and payloads of every type. Each expression is over a small whole number, n. */
class TypesTest extends SparkTest {
  static final List<String> FLAT =
      List.of(
          "n % 2 = 0",
          "tinyint(n % 100 - 50)",
          "smallint(n % 30000 - 99)",
          "int(n * 7919 - 50000)",
          "xxhash64(n)",
          "CASE n WHEN 1 THEN float('NaN') WHEN 2 THEN float('-0.0') WHEN 3 THEN 0F ELSE float(n - 9.5) END",
          "CASE n WHEN 1 THEN double('NaN') WHEN 2 THEN double('-0.0') WHEN 3 THEN 0D ELSE (n - 9) / 7D END",
          "CAST(n - 9.25 AS DECIMAL(9, 2))",
          "CAST(n * -1234567.125 AS DECIMAL(18, 3))",
          "CAST((n - 9) * 1234567890123456789012.5 AS DECIMAL(38, 1))",
          "concat(repeat(char(0), int(n % 3)), repeat('é', int(n % 4)), IF(n < 6, '', md5(string(n))))",
          "substring(unhex(md5(string(n))), 1, int(n % 17))",
          "date_add(DATE'1969-12-25', int(n))",
          "timestamp_micros((n - 9) * 86400000001)",
          "CAST(timestamp_micros((n - 9) * 1000003) AS TIMESTAMP_NTZ)");

  private static final List<String> STORABLE =
      List.of(
          "make_ym_interval(0, int(n - 9))",
          "make_dt_interval(0, int(n - 9))",
          "string(n) COLLATE UTF8_LCASE",
          "sequence(0, n % 4)",
          "slice(array(string(n), NULL, 'x'), 1, int(n % 4))",
          "map(string(n), array(n, NULL), 'other', NULL)",
          "named_struct('a', IF(n % 3 = 0, NULL, n), 'b', named_struct('c', string(n), 'd', CAST(n AS DECIMAL(30, 2))))",
          "array(named_struct('a', IF(n % 2 = 0, NULL, array(array(n)))), NULL)",
          "parse_json(concat('{\"n\":', n, '}'))");

  private static final List<String> ONLY_COMPUTED =
      List.of(
          "NULL",
          "make_interval(0, int(n), 0, 2, 0, 0, 1.5)",
          "named_struct('i', make_interval(0, int(n)), 'v', NULL)",
          "array(parse_json(string(n)))",
          "struct()");

  static String columns(List<String> expressions) {
    return IntStream.range(0, expressions.size())
        .mapToObj(i -> "IF(n %% 5 = %d, NULL, %s) c%d".formatted(i % 5, expressions.get(i), i))
        .collect(Collectors.joining(", "));
  }

  static List<String> keys() {
    return FLAT;
  }

  @ParameterizedTest
  @MethodSource("keys")
  void keyOfAnyAtomicTypeAloneAndInAComposite(String key) {
    String rows =
        "SELECT IF(n = 4, NULL, %s) k, id %% 2 j, id v FROM (SELECT id, id %% %d n FROM range(40))";
    table("x", 2, "k", rows.formatted(key, 19), rows.formatted(key, 7));
    table("y", 2, "k", rows.formatted(key, 23));
    set(BATCH_ROWS, 5);

    merges(2, "SELECT string(k) k, x.v, y.v w FROM x FULL JOIN y USING (k)");
    merges(2, "SELECT x.v, y.v w FROM x FULL JOIN y ON x.k = y.k AND x.j = y.j");
  }

  @ParameterizedTest
  @ValueSource(strings = {"flat", "nested", "nested without vectors"})
  void storedPayloadsArePaddedRepeatedAndSpilled(String kind) {
    set("spark.sql.parquet.enableNestedColumnVectorizedReader", !kind.endsWith("vectors"));
    String rows =
        "SELECT n %% %d k, "
            + columns(kind.equals("flat") ? FLAT : SparkLine.known(STORABLE)).replace("%", "%%")
            + " FROM (SELECT id n FROM range(40))";
    table("x", 2, "k", rows.formatted(3), rows.formatted(17));
    table("y", 2, "k", "SELECT id * 2 % 26 k FROM range(16)");
    set(BATCH_ROWS, 3);
    set(SPILL, 0);

    merges(2, "SELECT to_json(struct(x.*)) text FROM y FULL JOIN x USING (k)");
    // Spark 3.5 has no collated column before these.
    int lacking = SparkLine.isAtLeast("4.0") ? 0 : 1;
    merges(
        2,
        "SELECT string(struct(x.*)) text FROM y LEFT JOIN x ON x.k = y.k AND (hash(c%d) + y.k) %% 3 != 0 AND string(struct(c%d, c%d, y.k)) != ''"
            .formatted(4 - lacking, 6 - lacking, 7 - lacking));
  }

  @Test
  void payloadsThatOnlyRowsHoldComeThrough() {
    table("y", 2, "k", "SELECT id * 2 % 26 k FROM range(16)");
    set(BATCH_ROWS, 3);
    set(SPILL, 0);
    for (String payload : SparkLine.known(ONLY_COMPUTED)) {
      Plan plan =
          sameRows(
              "SELECT string(first(c0)) text FROM y FULL JOIN (SELECT n %% 3 k, n, %s FROM (SELECT id n FROM range(20))) USING (k) GROUP BY k, n"
                  .formatted(columns(List.of(payload))));
      assertThat(plan.laneCounts()).containsExactly(2);
    }
  }
}
