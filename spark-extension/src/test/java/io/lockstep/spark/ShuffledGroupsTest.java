package io.lockstep.spark;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.lockstep.spark.exec.LockstepAggregate;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.apache.spark.sql.execution.aggregate.HashAggregateExec;
import org.apache.spark.sql.execution.exchange.ReusedExchangeExec;
import org.apache.spark.sql.execution.joins.BroadcastHashJoinExec;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** Aggregates over a shuffle, in a lane or above a join. */
class ShuffledGroupsTest extends SparkTest {
  private static final String LARGEST = "99999999999999999999999999999999999999BD";

  @BeforeAll
  static void writeTables() {
    String rows =
        "SELECT IF(n %% 13 = 0, NULL, n %% 20) k, %s FROM (SELECT id n FROM range(%d, %d))";
    String columns = TypesTest.columns(TypesTest.FLAT);
    table("x", 0, "k", rows.formatted(columns, 0, 30), rows.formatted(columns, 30, 70));
    table("y", 0, "k", "SELECT id k, id v FROM range(25)");
  }

  /** Each file is then a split, and no table is too small for Lockstep's scan. */
  @BeforeEach
  void splitSmallFiles() {
    set("spark.sql.files.openCostInBytes", 1);
    set("spark.sql.files.minPartitionNum", 3);
  }

  private static String joined(String lane) {
    return "SELECT * FROM y FULL JOIN (" + lane + ") USING (k)";
  }

  /** Asserts the rows, and how many steps are Lockstep's and Spark's. */
  private static Plan steps(int ours, int sparks, String sql) {
    Plan plan = sameRows(sql);
    assertThat(plan.all(LockstepAggregate.class)).as(plan.toString()).hasSize(ours);
    assertThat(plan.all(HashAggregateExec.class)).as(plan.toString()).hasSize(sparks);
    return plan;
  }

  private static String each(String call, IntStream columns) {
    return columns
        .mapToObj(column -> call.replace("#", "c" + column))
        .collect(Collectors.joining(", "));
  }

  @ParameterizedTest
  @CsvSource({"true, 3, 0", "false, 4096, 64m"})
  void everySimpleFunctionOfEveryType(boolean adaptive, int batchRows, String spill) {
    set(AQE, adaptive);
    set(BATCH_ROWS, batchRows);
    set(SPILL, spill);
    String functions =
        String.join(
            ", ",
            "SELECT k, count(*), count(c10), sum(c3) FILTER (WHERE c0), try_sum(c9)",
            each("sum(#), avg(#)", IntStream.of(1, 2, 3, 5, 8, 9)),
            each("string(min(#)), string(max(#))", IntStream.of(0, 1, 2, 3, 4, 7, 8, 12, 13, 14)),
            "max(c5 + 0F), round(sum(c6), 9)");

    steps(2, 0, joined(functions + " FROM x GROUP BY k"));
    steps(1, 1, joined(functions + " FROM (SELECT /*+ REPARTITION(3) */ * FROM x) GROUP BY k"));
  }

  @ParameterizedTest
  @ValueSource(ints = {0, 3, 7, 9, 10, 11, 13})
  void groupsByAFurtherColumn(int column) {
    steps(
        2,
        0,
        "SELECT * FROM (SELECT k, c#, count(*) n FROM x GROUP BY c#, k) JOIN (SELECT k, c# FROM x) USING (c#, k)"
            .replace("#", "" + column));
  }

  @Test
  void groupsThatAreShuffledAgainForTheJoin() {
    steps(2, 0, joined("SELECT count(*) k, c0 FROM x GROUP BY c0"));
  }

  @ParameterizedTest
  @ValueSource(booleans = {true, false})
  void groupsAboveAJoinAreMergedToo(boolean adaptive) {
    set(AQE, adaptive);

    steps(
        2,
        0,
        "SELECT c10, v % 3, count(*), sum(c9), avg(v) FROM y LEFT JOIN x USING (k) GROUP BY 1, 2");
    steps(1, 1, "SELECT c6, count(*) FROM y LEFT JOIN x USING (k) GROUP BY 1");
  }

  @Test
  void distinctKeysAndFilteredGroups() {
    steps(2, 0, joined("SELECT DISTINCT k FROM x"));
    steps(2, 0, joined("SELECT k, 100 / min(c1 % 2) r FROM x GROUP BY k HAVING min(c1 % 2) != 0"));
  }

  @ParameterizedTest
  @ValueSource(strings = {"stddev_pop(1)", "try_sum(c4)", "count(c1, c2)"})
  void otherFunctionsStayWithSpark(String function) {
    steps(0, 2, joined("SELECT k, " + function + " FROM x GROUP BY k"));
  }

  @Test
  void aDecimalSumThatOverflowsInEitherStepIsNull() {
    set("spark.sql.ansi.enabled", false);
    String rows =
        "SELECT * FROM VALUES (1L, #), (%dL, #), (3L, 1BD), (4L, NULL) t(k, d)"
            .replace("#", LARGEST);
    table(
        "money",
        0,
        "k",
        rows.formatted(1),
        rows.formatted(2),
        rows.formatted(5).replace("(1L", "(2L"));

    steps(2, 0, joined("SELECT k, sum(d) s, avg(d) a FROM money GROUP BY k"));
  }

  @Test
  void aLongSumThatOverflowsOnlyWhenMergedIsSparksError() {
    String row = "SELECT 1L k, 9223372036854775807L n";
    table("large", 0, "k", row, row);
    String sql = joined("SELECT k, sum(n) s FROM large GROUP BY k");

    assertThatThrownBy(() -> stockRows(() -> spark.sql(sql)))
        .hasMessageContaining("ARITHMETIC_OVERFLOW");
    assertThatThrownBy(() -> rows(spark.sql(sql))).hasMessageContaining("ARITHMETIC_OVERFLOW");
  }

  /** Groups one file of these keys, and returns how many groups cross the shuffle. */
  private static long shuffledGroups(String key, int rows) {
    set("spark.sql.files.minPartitionNum", 1);
    table("many", 0, "k", "SELECT " + key + " k, id v FROM range(" + rows + ")");
    String sql =
        "SELECT * FROM (SELECT k, count(*) n, sum(v) s FROM many GROUP BY k) LEFT ANTI JOIN y USING (k)";
    return steps(2, 0, sql)
        .all(LockstepAggregate.class)
        .get(1)
        .metrics()
        .apply("numOutputRows")
        .value();
  }

  @Test
  void keysThatComeRoundInTurnAreGroupedBeforeTheShuffle() {
    assertThat(shuffledGroups("id % 70000", 140_000)).isEqualTo(70_000);
  }

  @Test
  void afterAFullTableWithNoRepeatsSmallOnesArePassedOn() {
    set(SPILL, "512k");

    assertThat(shuffledGroups("IF(id < 140000, -id - 1, id % 40000)", 220_000))
        .isGreaterThan(180_000);
  }

  @Test
  void aLaneThatTurnsOutSmallIsStillBroadcast() {
    set("spark.sql.adaptive.autoBroadcastJoinThreshold", "1m");

    Plan plan =
        steps(2, 0, "SELECT * FROM y LEFT JOIN (SELECT k, sum(c3) s FROM x GROUP BY k) USING (k)");

    assertThat(plan.all(BroadcastHashJoinExec.class)).hasSize(1);
  }

  @ParameterizedTest
  @ValueSource(booleans = {true, false})
  void equalLanesShareTheirShuffle(boolean adaptive) {
    set(AQE, adaptive);
    String lane = "(SELECT k, sum(c3) s FROM x GROUP BY k)";

    Plan plan =
        sameRows(
            "SELECT a.k, a.s + b.s t FROM " + lane + " a FULL JOIN " + lane + " b ON a.k = b.k");

    assertThat(plan.all(ReusedExchangeExec.class)).hasSize(1);
    assertThat(plan.all(HashAggregateExec.class)).isEmpty();
  }

  @Test
  void aUnionAboveKeepsThePartitioningThatItWasPlannedWith() {
    set(AQE, false);
    String join = "SELECT k, s FROM (SELECT k, sum(c3) s FROM x GROUP BY k) JOIN y USING (k)";

    Plan plan =
        sameRows("SELECT k, sum(s) t FROM (" + join + " UNION ALL " + join + ") GROUP BY k");

    assertThat(plan.all(LockstepAggregate.class)).isNotEmpty();
  }
}
