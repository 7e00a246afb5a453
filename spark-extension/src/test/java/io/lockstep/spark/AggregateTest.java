package io.lockstep.spark;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.lockstep.spark.exec.LockstepAggregate;
import java.util.Arrays;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** Aggregates without grouping above a join. */
class AggregateTest extends SparkTest {
  private static final String JOINED = " FROM y FULL JOIN x USING (k)";

  @BeforeAll
  static void writeTables() {
    table(
        "x",
        2,
        "k",
        "SELECT n k, " + TypesTest.columns(TypesTest.FLAT) + " FROM (SELECT id n FROM range(60))");
    table("y", 2, "k", "SELECT id * 2 % 90 k, id v, IF(id < 0, id, NULL) never FROM range(70)");
  }

  /** By the plan's text, which shows its subqueries too. */
  private static void totals(String sql) {
    assertThat(sameRows(sql).toString()).contains("LockstepAggregate");
  }

  private static String each(String call, int... columns) {
    return Arrays.stream(columns)
        .mapToObj(column -> call.replace("#", "c" + column))
        .collect(Collectors.joining(", "));
  }

  @ParameterizedTest
  @CsvSource({"true, 3", "false, 4096"})
  void everySimpleFunctionOfEveryType(boolean adaptive, int batchRows) {
    set(AQE, adaptive);
    set(BATCH_ROWS, batchRows);
    String functions =
        String.join(
            ", ",
            "count(*), count(never), sum(never), avg(never), min(never)",
            each("count(#)", IntStream.range(0, TypesTest.FLAT.size()).toArray()),
            each("sum(#), avg(#)", 1, 2, 3, 5, 6),
            each("string(min(#)), string(max(#))", 0, 1, 2, 3, 4, 5, 6, 7, 8, 12, 13, 14));
    totals("SELECT " + functions + JOINED);
    totals("SELECT " + functions + " FROM y JOIN x USING (k) WHERE k > 70");
    totals("SELECT count(*)" + JOINED);
    totals(
        "SELECT "
            + each("sum(#), avg(#), min(#), max(#)", 5)
            + ", max(c6) FROM y JOIN x USING (k) WHERE k > 3");
  }

  @Test
  void narrowDecimalsAreSummedUnscaled() {
    table("d", 2, "k", "SELECT id k, CAST(id - 9.25 AS DECIMAL(7, 2)) price FROM range(50)");
    totals("SELECT sum(price), avg(price) FROM y LEFT JOIN d USING (k)");
  }

  @Test
  void overflowIsSparksErrorOrWraps() {
    String sql = "SELECT sum(c4)" + JOINED;
    assertThatThrownBy(() -> stockRows(() -> spark.sql(sql)))
        .hasMessageContaining("ARITHMETIC_OVERFLOW");
    assertThatThrownBy(() -> spark.sql(sql).collect()).hasMessageContaining("ARITHMETIC_OVERFLOW");
    set("spark.sql.ansi.enabled", false);
    totals(sql);
  }

  @Test
  void overflowThatALaterRowUndoesStillFails() {
    table(
        "p",
        2,
        "k",
        "SELECT * FROM VALUES (1L, 9223372036854775807L), (1L, 1L), (1L, -5L) t(k, v)");
    table("q", 2, "k", "SELECT id k FROM range(4)");
    String sql = "SELECT sum(v) FROM p JOIN q USING (k)";
    assertThatThrownBy(() -> stockRows(() -> spark.sql(sql)))
        .hasMessageContaining("ARITHMETIC_OVERFLOW");
    assertThatThrownBy(() -> spark.sql(sql).collect()).hasMessageContaining("ARITHMETIC_OVERFLOW");
    totals("SELECT min(v), count(*) FROM p JOIN q USING (k)");
  }

  @ParameterizedTest
  @ValueSource(booleans = {true, false})
  void differentAggregatesOfOneJoinAreNotMistakenForEachOther(boolean adaptive) {
    set(AQE, adaptive);
    totals(
        "SELECT min(v)%1$s UNION ALL SELECT max(v)%1$s UNION ALL SELECT min(v)%1$s UNION ALL SELECT max(k)%1$s"
            .formatted(JOINED));
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "try_sum(c4)",
        "sum(c9)",
        "avg(c8)",
        "sum(v + c3)",
        "count(DISTINCT v)",
        "count(v, c3)",
        "sum(v) FILTER (WHERE c0)",
        "max(c10)",
        "count(NULL), first(never)"
      })
  void otherFunctionsStaySparks(String function) {
    Plan plan = sameRows("SELECT count(*), " + function + JOINED);
    assertThat(plan.joins()).hasSize(1);
    assertThat(plan.all(LockstepAggregate.class)).isEmpty();
  }
}
