package io.lockstep.spark;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.lockstep.spark.exec.LockstepJoin;
import java.util.List;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.execution.FilterExec;
import org.apache.spark.sql.execution.exchange.ReusedExchangeExec;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Which operators become one node, and what that node tells the rest of the plan. */
class FusionTest extends SparkTest {
  @BeforeAll
  static void createTables() {
    int step = 2;
    for (String name : List.of("a", "b", "c", "d")) {
      table(
          name,
          4,
          "k",
          "SELECT id * %d k, id %% 7 %s FROM range(300)".formatted(step++, name + "v"));
    }
  }

  @ParameterizedTest
  @ValueSource(strings = {"INNER", "LEFT", "RIGHT", "FULL"})
  void groupingByTheKeyAddsNoShuffle(String type) {
    for (boolean adaptive : List.of(true, false)) {
      set(AQE, adaptive);
      Plan plan =
          merges(
              3,
              "SELECT k, sum(av + bv + cv) s FROM a %1$s JOIN b USING (k) %1$s JOIN c USING (k) GROUP BY k"
                  .formatted(type));
      assertThat(plan.shuffles() + plan.sorts()).isZero();
    }
  }

  @ParameterizedTest
  @ValueSource(booleans = {true, false})
  void unionOfJoinsKeepsThePartitioningThatItReports(boolean adaptive) {
    set(AQE, adaptive);
    String join = "SELECT k FROM a LEFT JOIN %s USING (k)";
    String union = String.join(" UNION ALL ", join.formatted("b"), join.formatted("c"));

    assertThat(sameRows("SELECT k, count(*) n FROM (" + union + ") GROUP BY k").laneCounts())
        .containsExactly(2, 2);
    assertThat(sameRows("SELECT * FROM (" + union + ") FULL JOIN d USING (k)").laneCounts())
        .containsExactly(2, 2, 2);
  }

  @Test
  void groupingByAPaddedKeyShuffles() {
    assertThat(
            merges(2, "SELECT b.k, count(*) n FROM a LEFT JOIN b ON a.k = b.k GROUP BY b.k")
                .shuffles())
        .isOne();
  }

  @Test
  void windowOnTheMergedKeyNeedsNoSort() {
    Plan plan =
        merges(2, "SELECT k, count(*) OVER (PARTITION BY k) n FROM a FULL JOIN b USING (k)");
    assertThat(plan.shuffles() + plan.sorts()).isZero();
  }

  @Test
  void bushyJoinIsOneNode() {
    merges(
        4, "SELECT * FROM (a LEFT JOIN b USING (k)) FULL JOIN (c FULL JOIN d USING (k)) USING (k)");
  }

  @Test
  void filtersAndComputedColumnsBetweenJoinsAreInTheNode() {
    merges(
        3,
        "SELECT * FROM (SELECT k AS id, av + coalesce(bv, 1) total FROM a LEFT JOIN b USING (k) WHERE bv IS NULL OR bv > 2) LEFT JOIN c ON id = k AND total > cv");
  }

  @Test
  void semiAntiAndExistenceJoinsChain() {
    merges(
        4,
        "SELECT * FROM a WHERE k IN (SELECT k FROM b) AND NOT EXISTS (SELECT 1 FROM c WHERE c.k = a.k AND cv < av) AND (av = 1 OR EXISTS (SELECT 1 FROM d WHERE d.k = a.k))");
  }

  @Test
  void chainThatChangesKeyBecomesTwoNodes() {
    Plan plan = sameRows("SELECT * FROM a JOIN b USING (k) JOIN c ON av = c.k JOIN d ON av = d.k");
    assertThat(plan.laneCounts()).containsExactly(3, 2);
    assertThat(plan.shuffles()).isOne();
  }

  @Test
  void dataFrameFoldIsOneNode() {
    Plan plan =
        sameRows(() ->
            List.of("b", "c", "d").stream()
                .map(spark::table)
                .reduce(spark.table("a"), (left, right) -> left.join(right, "k", "left")));
    assertThat(plan.laneCounts()).containsExactly(4);
  }

  @Test
  void longFullChainIsOneNode() {
    set(AQE, false);
    String joins =
        IntStream.range(1, 120)
            .mapToObj(i ->
                "FULL JOIN (SELECT k, av v%d FROM a WHERE av != %d) USING (k)".formatted(i, i % 7))
            .collect(Collectors.joining(" "));
    Dataset<Row> result = spark.sql("SELECT count(k), count(v119) FROM a " + joins);

    assertThat(result.collectAsList().get(0).mkString(","))
        .isEqualTo("300," + spark.table("a").where("av != 0").count());
    assertThat(Plan.of(result).laneCounts()).containsExactly(120);
  }

  @Test
  void randomFilterStaysWithSpark() {
    Plan plan =
        sameRows(
            "SELECT * FROM (SELECT * FROM a JOIN b USING (k) WHERE rand(7) < 0.5) LEFT JOIN c USING (k)");
    assertThat(plan.laneCounts()).containsExactly(2, 2);
    assertThat(plan.all(FilterExec.class)).hasSize(1);
    assertThat(plan.shuffles() + plan.sorts()).isZero();
  }

  @ParameterizedTest
  @ValueSource(booleans = {true, false})
  void equalJoinsShareTheirExchange(boolean adaptive) {
    set(AQE, adaptive);
    String grouped =
        "(SELECT av, sum(bv) s FROM a JOIN b ON a.k = b.k AND av + bv > %d GROUP BY av)";

    assertThat(
            sameRows(grouped.formatted(3) + " UNION ALL " + grouped.formatted(3))
                .all(ReusedExchangeExec.class))
        .hasSize(1);
    assertThat(
            sameRows(grouped.formatted(3) + " UNION ALL " + grouped.formatted(4))
                .all(ReusedExchangeExec.class))
        .isEmpty();
  }

  @ParameterizedTest
  @ValueSource(booleans = {true, false})
  void subqueriesRunInFiltersAndConditions(boolean adaptive) {
    set(AQE, adaptive);
    merges(
        2,
        "SELECT * FROM a LEFT JOIN b ON a.k = b.k AND av + bv > (SELECT avg(cv) FROM c) WHERE a.k > (SELECT min(k) + 9 FROM d)");
  }

  @Test
  void joinCanBeCachedAndWritten() {
    String sql = "SELECT * FROM a FULL JOIN b USING (k)";
    List<String> expected = stockRows(() -> spark.sql(sql));
    Dataset<Row> cached = spark.sql(sql).cache();
    assertThat(rows(cached)).isEqualTo(expected);
    assertThat(cached.queryExecution().executedPlan().toString()).contains("LockstepMergeJoin");
    cached.unpersist();

    spark.sql(sql).write().parquet(folder.resolve("joined").toString());
    assertThat(rows(spark.read().parquet(folder.resolve("joined").toString()))).isEqualTo(expected);
  }

  @Test
  void metricsCountRowsAndRuns() {
    table("many", 4, "k", "SELECT 6L k FROM range(50)");
    Plan plan = merges(2, "SELECT * FROM a LEFT JOIN many USING (k)");
    LockstepJoin join = plan.joins().get(0);

    assertThat(join.metrics().apply("numOutputRows").value()).isEqualTo(349);
    assertThat(join.metrics().apply("lane1Rows").value()).isEqualTo(300);
    assertThat(join.metrics().apply("lane2Rows").value()).isEqualTo(50);
    // Spark keeps an average in tenths, and sums it over the four tasks.
    assertThat(join.metrics().apply("longestRun").value()).isEqualTo(10 * (50 + 3));
    assertThat(join.metrics().apply("peakMemory").value()).isPositive();
    assertThat(join.toJSON()).contains("LockstepScan");
  }

  @Test
  void subqueriesInALanesFilterAndKeyArePlanned() {
    for (boolean adaptive : List.of(true, false)) {
      set(AQE, adaptive);
      for (String more :
          List.of("av > (SELECT min(bv) FROM b)", "av + (SELECT min(bv) FROM b) = bv")) {
        Plan plan =
            sameRows(
                "SELECT av, count(*) n FROM a JOIN b ON a.k = b.k AND " + more + " GROUP BY av");

        assertThat(plan.laneCounts()).containsExactly(2);
        assertThat(plan.scans()).hasSize(2);
      }
    }
  }

  @Test
  void guardedDivisionIsNotEvaluated() {
    // With this, Spark 4.3 itself divides ahead of the guard.
    set("spark.sql.subexpressionElimination.filterExec.enabled", false);
    merges(
        2,
        "SELECT * FROM a JOIN b ON a.k = b.k AND (av = bv OR (10 / (av - bv) > 1 AND 10 / (av - bv) < 9)) WHERE av = 0 OR (5 / av > 0 AND 5 / av < 4)");
  }

  @Test
  void conditionIsNotEvaluatedPastTheFirstMatchOrTheLimit() {
    table("one", 1, "k", "SELECT id k, 1 v FROM range(10)");
    table("later", 1, "k", "SELECT id DIV 2 k, IF(id % 2 = 0, 1, 0) w FROM range(20)");
    table("last", 1, "k", "SELECT id k, IF(id < 8, 1, 0) w FROM range(10)");

    merges(2, "SELECT * FROM one SEMI JOIN later ON one.k = later.k AND v / w > 0");
    merges(2, "SELECT * FROM one JOIN last ON one.k = last.k AND v / w > 0 LIMIT 3");
    assertThatThrownBy(() ->
            spark.sql("SELECT * FROM one JOIN last ON one.k = last.k AND v / w > 0").collect())
        .hasMessageContaining("DIVIDE_BY_ZERO");
  }
}
