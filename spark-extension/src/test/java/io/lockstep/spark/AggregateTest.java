package io.lockstep.spark;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.lockstep.spark.exec.LockstepAggregate;
import io.lockstep.spark.exec.LockstepTotals;
import java.util.Arrays;
import java.util.List;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.apache.spark.TaskContext;
import org.apache.spark.sql.api.java.UDF1;
import org.apache.spark.sql.execution.aggregate.HashAggregateExec;
import org.apache.spark.sql.execution.joins.BroadcastHashJoinExec;
import org.apache.spark.sql.types.DataTypes;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.MethodSource;
import org.junit.jupiter.params.provider.ValueSource;

/** Aggregates above a join. */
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

  /** Asserts the rows and the node, and returns how many of Spark's aggregates are left. */
  private static int totals(String sql) {
    Plan plan = sameRows(sql);
    assertThat(plan.withSubqueries().flatMap(part -> part.all(LockstepAggregate.class).stream()))
        .as(plan.toString())
        .isNotEmpty();
    return plan.all(HashAggregateExec.class).size();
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
            each("sum(#), avg(#)", 1, 2, 3, 5, 6, 8),
            each("string(min(#)), string(max(#))", 0, 1, 2, 3, 4, 5, 6, 7, 8, 12, 13, 14));
    totals("SELECT " + functions + JOINED);
    totals("SELECT " + functions + " FROM y JOIN x USING (k) WHERE k > 70");
    totals("SELECT count(*), sum(c9), avg(c9), try_sum(c9)" + JOINED);
    totals("SELECT count(*)" + JOINED);
    assertThat(totals("SELECT k, " + functions + JOINED + " GROUP BY k")).isZero();
    totals("SELECT v % 4, c0, " + functions + JOINED + " GROUP BY 1, 2");
    totals(
        "SELECT "
            + each("sum(#), avg(#), min(#), max(#)", 5)
            + ", max(c6) FROM y JOIN x USING (k) WHERE k > 3");
  }

  @ParameterizedTest
  @ValueSource(booleans = {true, false})
  void totalsThatEndAQueryNeedNoShuffle(boolean adaptive) {
    set(AQE, adaptive);
    for (String filter : List.of("", " WHERE v < 0")) {
      String sql =
          "SELECT 7, count(*) - count(c0), concat('n', sum(v * 2)), sum(c8), avg(c7), count_if(c0), round(stddev(v), 6), max(c12) FILTER (WHERE c0)"
              + JOINED
              + filter;
      Plan plan = sameRows(sql);

      assertThat(plan.all(LockstepTotals.class)).hasSize(1);
      assertThat(plan.shuffles()).isZero();
      assertThat(spark.sql(sql).javaRDD().collect()).isEqualTo(spark.sql(sql).collectAsList());
      assertThat(rows(spark.sql(sql).localCheckpoint())).isEqualTo(rows(spark.sql(sql)));
    }
  }

  @Test
  void totalsOfAShuffledJoinLoseTheirShuffleOnceTheLanesHaveRun() {
    table("p", 0, "k", "SELECT id % 40 k, id w FROM range(90)");
    String sql = "SELECT count(*), sum(w) FROM p JOIN (SELECT k + 1 k FROM p) USING (k)";
    assertThat(sameRows(sql).all(LockstepTotals.class)).hasSize(1);
    set("spark.sql.adaptive.autoBroadcastJoinThreshold", "1m");
    assertThat(sameRows(sql).all(BroadcastHashJoinExec.class)).hasSize(1);
  }

  @Test
  void resultsThatNeedATaskKeepTheirStage() {
    spark
        .udf()
        .register(
            "inTask",
            (UDF1<Long, Boolean>) value -> TaskContext.get() != null,
            DataTypes.BooleanType);
    for (String result :
        List.of(
            "inTask(sum(v))",
            "sum(v) + spark_partition_id()",
            "sum(v) + (SELECT max(id) FROM range(3))")) {
      Plan plan = sameRows("SELECT " + result + JOINED);

      assertThat(plan.all(LockstepAggregate.class)).hasSize(1);
      assertThat(plan.all(LockstepTotals.class)).isEmpty();
    }
  }

  @Test
  void narrowDecimalsAreSummedUnscaled() {
    table("d", 2, "k", "SELECT id k, CAST(id - 9.25 AS DECIMAL(7, 2)) price FROM range(50)");
    totals("SELECT sum(price), avg(price) FROM y LEFT JOIN d USING (k)");
  }

  @ParameterizedTest
  @MethodSource("io.lockstep.spark.TypesTest#keys")
  void groupsOnAKeyOfAnyTypeSpanBatches(String key) {
    String rows =
        "SELECT IF(n = 4, NULL, %s) k, nullif(id %% 3, 0) j, id v FROM (SELECT id, id %% %d n FROM range(60))";
    table("p", 2, "k", rows.formatted(key, 19));
    table("q", 2, "k", rows.formatted(key, 7));
    set(BATCH_ROWS, 5);
    String sql =
        "SELECT string(k) name, count(*), sum(p.v * q.v) + 1, max(q.j) FROM p FULL JOIN q USING (k) GROUP BY k";

    if (key.contains("NaN")) {
      assertThat(sameRows(sql).all(LockstepAggregate.class))
          .as("floats are partitioned by a computed key")
          .isEmpty();
    } else {
      assertThat(totals(sql)).isZero();
    }
    totals(
        "SELECT string(q.k), p.j, count(*), sum(p.v) FROM p LEFT JOIN q USING (v) GROUP BY q.k, p.j");
  }

  @ParameterizedTest
  @ValueSource(strings = {"0", "64m"})
  void manyGroupsInNoOrderAreHashedOrGivenOutEarly(String threshold) {
    table(
        "p",
        1,
        "k",
        "SELECT id k, nullif(id * 7919 % 250000, 5) g, id % 9 / 4D d FROM range(400000)");
    table("q", 1, "k", "SELECT id k, concat('label-', id * 31 % 200000) s FROM range(10, 400000)");
    set("spark.lockstep.spill.threshold", threshold);
    for (String key : List.of("g", "s, k % 2")) {
      String groups =
          "SELECT xxhash64(%1$s, count(*), sum(d), max(k)) h FROM p LEFT JOIN q USING (k) GROUP BY %1$s"
              .formatted(key);
      totals("SELECT count(*), bit_xor(h) FROM (" + groups + ")");
    }
  }

  @Test
  void filterClausesKeepTheirRows() {
    String functions =
        "count(*) FILTER (WHERE c0), sum(c7) FILTER (WHERE v > 9), avg(c8) FILTER (WHERE never > 0),"
            + " max(60 DIV v) FILTER (WHERE v <> 0), sum(c9) FILTER (WHERE c0)";
    totals("SELECT " + functions.replace("c9", "v") + JOINED);
    totals("SELECT v % 3, " + functions + JOINED + " GROUP BY 1");
    assertThat(totals("SELECT k, " + functions + JOINED + " GROUP BY k")).isZero();
  }

  @Test
  void distinctValuesAreHashedAsGroups() {
    totals("SELECT count(*), count(DISTINCT v)" + JOINED);
  }

  @Test
  void computedTextIsGroupedBySpark() {
    Plan plan = sameRows("SELECT count(*)" + JOINED + " GROUP BY repeat('x', int(v))");
    assertThat(plan.joins()).hasSize(1);
    assertThat(plan.all(LockstepAggregate.class)).isEmpty();
  }

  @Test
  void aGroupsSumOverflowsAsInSpark() {
    String sql = "SELECT v % 2, sum(9223372036854775807 - v)" + JOINED + " GROUP BY 1";
    assertThatThrownBy(() -> stockRows(() -> spark.sql(sql)))
        .hasMessageContaining("ARITHMETIC_OVERFLOW");
    assertThatThrownBy(() -> spark.sql(sql).collect()).hasMessageContaining("ARITHMETIC_OVERFLOW");
    set("spark.sql.ansi.enabled", false);
    totals(sql);
  }

  @Test
  void groupsOnAllOrTheStartOfACompositeKey() {
    String rows = "SELECT nullif(id %% 7, 3) k, nullif(id %% %d, 0) j, id v FROM range(200)";
    table("p", 2, "k,j", rows.formatted(5));
    table("q", 2, "k,j", rows.formatted(3));
    set(BATCH_ROWS, 7);
    String joined = " FROM p LEFT JOIN q USING (k, j)";

    assertThat(
            totals(
                "SELECT j, sum(q.v), avg(p.v - q.v)"
                    + joined
                    + " GROUP BY j, k HAVING count(q.v) < 30"))
        .isZero();
    assertThat(totals("SELECT DISTINCT k, j FROM p JOIN q USING (k, j)")).isZero();
    assertThat(sameRows("SELECT k, min(q.v)" + joined + " GROUP BY k").all(LockstepAggregate.class))
        .as("a shuffle follows")
        .satisfiesExactly(
            last -> assertThat(last.simpleString(9)).contains(" Merged key"),
            first -> assertThat(first.simpleString(9)).contains(" Key"));
    totals("SELECT count(DISTINCT k), sum(q.v)" + joined);
    totals("SELECT k, j, count(*)" + joined + " WHERE p.v < 0 GROUP BY k, j");
    for (String key : List.of("j", "k, j, p.v", "q.k")) {
      assertThat(sameRows("SELECT count(*)" + joined + " GROUP BY " + key).toString())
          .contains("LockstepAggregate Hashed key");
    }
  }

  @Test
  void groupsStayPartitionedForWhatIsAbove() {
    String groups = "SELECT k, count(*) n FROM y JOIN x USING (k) GROUP BY k";
    totals("SELECT k, sum(n) FROM (%1$s UNION ALL %1$s) GROUP BY k".formatted(groups));
    totals("SELECT * FROM (%s) JOIN y USING (k)".formatted(groups));
    for (String key : List.of("k", "k * 1")) {
      String renamed =
          "SELECT j, v, count(*) n FROM (SELECT %s j, v FROM y JOIN x USING (k)) GROUP BY j, v"
              .formatted(key);
      Plan plan =
          sameRows("SELECT j, sum(n) FROM (%1$s UNION ALL %1$s) GROUP BY j".formatted(renamed));
      assertThat(plan.joins()).isNotEmpty();
    }
  }

  @Test
  void wideDecimalsOverflowAsInSpark() {
    String most = "9".repeat(38);
    table(
        "p",
        2,
        "k",
        "SELECT 1L k, CAST(v AS DECIMAL(38, 0)) v FROM VALUES %1$s, %1$s, %1$s, -%1$s, -%1$s, -5 t(v)"
            .formatted(most));
    String sql = "SELECT sum(p.v) FROM p JOIN x USING (k)";
    totals(sql);
    totals(sql + " WHERE p.v > -9 AND p.v < 0 GROUP BY k");
    assertThatThrownBy(() -> stockRows(() -> spark.sql(sql + " GROUP BY k")))
        .hasMessageContaining("ARITHMETIC_OVERFLOW");
    assertThatThrownBy(() -> spark.sql(sql + " GROUP BY k").collect())
        .as("in a group, later rows do not undo it")
        .hasMessageContaining("ARITHMETIC_OVERFLOW");
    totals(sql + " WHERE p.v > -9 AND p.v < 0");
    assertThatThrownBy(() -> stockRows(() -> spark.sql(sql + " WHERE p.v > 0")))
        .hasMessageContaining("ARITHMETIC_OVERFLOW");
    assertThatThrownBy(() -> spark.sql(sql + " WHERE p.v > 0").collect())
        .hasMessageContaining("ARITHMETIC_OVERFLOW");
    set("spark.sql.ansi.enabled", false);
    totals(sql + " WHERE p.v < 0");
    totals(sql + " GROUP BY k");
    totals(sql.replace("sum(", "avg(") + " GROUP BY c0");
    totals(sql + " GROUP BY p.v");
  }

  @Test
  void fieldsOfPaddedAndNullStructs() {
    table(
        "p",
        2,
        "k",
        "SELECT id k, IF(id % 3 = 0, NULL, named_struct('a', nullif(id % 4, 0), 'b', id)) s FROM range(50)");
    totals("SELECT count(s), count(s.a), sum(s.b), min(s.b) FROM y LEFT JOIN p USING (k)");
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
        "sum(c8 / 2)",
        "sum(hash(v))",
        "count(v, c3)",
        "sum(v) FILTER (WHERE c10 LIKE '%1')",
        "max(c10)",
        "count(NULL), first(never)"
      })
  void otherFunctionsStaySparks(String function) {
    Plan plan = sameRows("SELECT count(*), " + function + JOINED);
    assertThat(plan.joins()).hasSize(1);
    assertThat(plan.all(LockstepAggregate.class)).isEmpty();
  }
}
