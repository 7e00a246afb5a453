package io.lockstep.spark;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.lockstep.spark.exec.LockstepAggregate;
import io.lockstep.spark.exec.LockstepFirstRows;
import io.lockstep.spark.exec.LockstepProject;
import io.lockstep.spark.exec.LockstepUnion;
import java.util.List;
import org.apache.spark.sql.execution.FileSourceScanExec;
import org.apache.spark.sql.execution.SparkPlan;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.MethodSource;
import org.junit.jupiter.params.provider.ValueSource;

/** Lanes that are groups, first rows or unions of sorted tables. */
class DerivedLaneTest extends SparkTest {
  private static final String ITEMS =
      "SELECT IF(id %% 17 = 0, NULL, id * %d %% 31) k, int(id %% 3) j, IF(id %% 7 = 0, NULL, id) v, string(id %% 4) s, id %% 31 %% 4 z FROM range(120)";

  @BeforeAll
  static void writeTables() {
    table("orders", 4, "k", "SELECT IF(id = 5, NULL, id) k, int(id % 3) j, id o FROM range(36)");
    table("items", 4, "k", ITEMS.formatted(1));
    table("appended", 4, "k", ITEMS.formatted(3), ITEMS.formatted(5));
    table("coarse", 2, "k", ITEMS.formatted(7));
    table("fine", 16, "k", ITEMS.formatted(7));
    table("plain", 0, "k", ITEMS.formatted(2));
    table("byj", 4, "j", ITEMS.formatted(2));
  }

  /** Asserts the rows, the node, and that no table is shuffled, sorted or read by Spark. */
  private static void staysInOrder(Class<? extends SparkPlan> node, String sql) {
    Plan plan = sameRows(sql);
    assertThat(plan.all(node)).as(plan.toString()).isNotEmpty();
    assertThat(plan.all(FileSourceScanExec.class)).as(plan.toString()).isEmpty();
    assertThat(plan.shuffles() + plan.sorts()).as(plan.toString()).isZero();
    assertThat(plan.reasons()).startsWith("No join is declined");
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "SELECT k, count(*) n, sum(v) t, avg(v) a, max(v * 2) m, sum(v) FILTER (WHERE s = '1') f FROM items GROUP BY k",
        "SELECT sum(CAST(v AS DECIMAL(20, 2))) / 3 t, k FROM appended WHERE j > 0 GROUP BY k",
        "SELECT DISTINCT k FROM appended",
        "SELECT k, count(*) n FROM items GROUP BY k, v % 2",
        "SELECT s, k, min(v) m FROM appended GROUP BY s, k, j",
        "SELECT id k, concat('n', count(v)) n FROM (SELECT k id, v FROM coarse) GROUP BY id",
        "SELECT k FROM fine GROUP BY k HAVING sum(v) > 200",
        "SELECT k, sum(v) / min(z) r FROM items GROUP BY k HAVING min(z) != 0",
        "SELECT * FROM (SELECT k, min(z) least, sum(v) / min(z) r FROM items GROUP BY k) WHERE least != 0 AND r > 60",
        "SELECT k, sum(v) t FROM (TABLE items UNION ALL TABLE appended) GROUP BY k",
        "SELECT k, j FROM items UNION SELECT k, j FROM appended"
      })
  void groupsOfSortedBucketsStreamIntoTheMerge(String lane) {
    set(BATCH_ROWS, 7);
    staysInOrder(
        LockstepAggregate.class, "SELECT * FROM orders FULL JOIN (" + lane + ") USING (k)");
    set(AQE, false);
    set(BATCH_ROWS, 4096);
    staysInOrder(LockstepProject.class, "SELECT * FROM (" + lane + ") JOIN orders USING (k)");
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "SELECT * FROM orders WHERE k IN (SELECT k FROM items GROUP BY k HAVING sum(v) > 200)",
        "SELECT * FROM orders WHERE o * 4 > (SELECT max(v) FROM items WHERE items.k = orders.k)",
        "SELECT k, (SELECT count(*) FROM items WHERE items.k = orders.k) n FROM orders",
        "SELECT * FROM orders JOIN (SELECT j, k, sum(v) t FROM appended GROUP BY j, k) USING (j, k)",
        "SELECT * FROM orders a JOIN (SELECT k, sum(v) t FROM items GROUP BY k) b ON a.k <=> b.k",
        "SELECT * FROM (SELECT k, sum(v) t FROM items GROUP BY k) FULL JOIN (SELECT k, max(v) m FROM coarse GROUP BY k) USING (k)"
      })
  void groupsInAnyFormOfJoin(String sql) {
    staysInOrder(LockstepAggregate.class, sql);
  }

  @Test
  void subqueriesWithinTheLaneArePlanned() {
    Plan plan =
        sameRows(
            "SELECT * FROM orders JOIN (SELECT k, sum(v + (SELECT max(o) FROM orders)) t FROM items"
                + " GROUP BY k HAVING count(*) > (SELECT min(o) + 3 FROM orders)) USING (k)");

    assertThat(plan.all(LockstepProject.class)).hasSize(1);
  }

  @Test
  void aKeyThatEndsInAResultIsSortedByTheJoin() {
    Plan plan =
        sameRows(
            "SELECT * FROM orders JOIN (SELECT k, max(j) j FROM items GROUP BY k) USING (k, j)");

    assertThat(plan.all(LockstepProject.class)).hasSize(1);
    assertThat(plan.sorts()).isOne();
  }

  @Test
  void groupsOfAJoinKeepItsOrder() {
    staysInOrder(
        LockstepAggregate.class,
        "SELECT * FROM orders JOIN (SELECT k, sum(items.v) t FROM items JOIN appended USING (k) GROUP BY k) USING (k)");
  }

  @ParameterizedTest
  @CsvSource({
    "sum(v) / min(z), DIVIDE_BY_ZERO",
    "sum(v + 9223372036854775000L), ARITHMETIC_OVERFLOW"
  })
  void errorsAreSparks(String result, String error) {
    String sql =
        "SELECT * FROM orders JOIN (SELECT k, " + result + " r FROM items GROUP BY k) USING (k)";

    assertThat(Plan.of(spark.sql(sql)).all(LockstepProject.class)).hasSize(1);
    assertThatThrownBy(() -> stockRows(() -> spark.sql(sql))).hasMessageContaining(error);
    assertThatThrownBy(() -> rows(spark.sql(sql))).hasMessageContaining(error);
  }

  @ParameterizedTest
  @MethodSource("io.lockstep.spark.TypesTest#keys")
  void groupsByAFurtherColumnOfAnyType(String column) {
    table(
        "typed",
        4,
        "k",
        "SELECT id %% 6 k, IF(n = 4, NULL, %s) c FROM (SELECT id, id %% 11 n FROM range(150))"
            .formatted(column));
    set(BATCH_ROWS, 5);

    Plan plan =
        sameRows(
            "SELECT * FROM orders JOIN (SELECT k, c, count(*) n FROM typed GROUP BY k, c) USING (k)");

    // Spark groups a float by a function of it, which makes one of both zeros.
    assertThat(plan.all(LockstepProject.class)).hasSize(column.contains("NaN") ? 0 : 1);
  }

  private static String firstRows(String table, String window) {
    return "(SELECT * FROM (SELECT *, row_number() OVER (%s) r FROM %s) WHERE r = 1)"
        .formatted(window, table);
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "k ORDER BY v DESC, j, s, z",
        "k ORDER BY v, j, s, z",
        "k ORDER BY v NULLS LAST, j DESC, s, z",
        "k ORDER BY s DESC, v DESC NULLS FIRST, j, z",
        "s, k ORDER BY v % 5 DESC, v, j, z"
      })
  void theFirstRowOfEachKeyIsPickedWithNoSort(String window) {
    for (String table : List.of("items", "(TABLE items UNION ALL TABLE appended)")) {
      set(BATCH_ROWS, table.equals("items") ? 3 : 4096);
      staysInOrder(
          LockstepFirstRows.class,
          "SELECT * FROM orders FULL JOIN "
              + firstRows(table, "PARTITION BY " + window)
              + " USING (k)");
    }
  }

  @ParameterizedTest
  @MethodSource("io.lockstep.spark.TypesTest#keys")
  void firstRowsByAColumnOfAnyType(String column) {
    table(
        "typed",
        4,
        "k",
        "SELECT id %% 29 k, IF(n = 4, NULL, %s) c, array(id) a, id FROM (SELECT id, id %% 11 n FROM range(150))"
            .formatted(column));

    staysInOrder(
        LockstepFirstRows.class,
        "SELECT * FROM %s JOIN %s USING (k)"
            .formatted(
                firstRows("typed", "PARTITION BY k ORDER BY c NULLS LAST, id"),
                firstRows("typed", "PARTITION BY k ORDER BY c DESC, id")));
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "TABLE items UNION ALL TABLE appended",
        "SELECT k, v FROM items WHERE j = 1 UNION ALL SELECT k, -v FROM items UNION ALL SELECT k, NULL FROM appended",
        "SELECT array(s) a, k FROM items WHERE k > 99 UNION ALL SELECT array(s, NULL), k FROM appended"
      })
  void aUnionOfSortedBucketsIsMerged(String lane) {
    set(BATCH_ROWS, 7);
    staysInOrder(LockstepUnion.class, "SELECT * FROM orders FULL JOIN (" + lane + ") USING (k)");
    staysInOrder(
        LockstepUnion.class, "SELECT * FROM orders JOIN (" + lane + ") USING (k) WHERE o > 24");
  }

  @Test
  void aUnionOfMoreTablesThanAreOpenAtOnce() {
    String lane = "SELECT k, v FROM items" + " UNION ALL SELECT k, v + 1 FROM appended".repeat(40);

    staysInOrder(LockstepUnion.class, "SELECT * FROM orders JOIN (" + lane + ") USING (k)");
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "SELECT k, max(s) m FROM items GROUP BY k",
        "SELECT k, count(DISTINCT j) n FROM items GROUP BY k",
        "SELECT k, count(*) n FROM items GROUP BY k HAVING rand() + count(*) < 99",
        "SELECT max(k) k FROM items GROUP BY j",
        "SELECT k, sum(v) t FROM plain GROUP BY k",
        "SELECT k, sum(v) t FROM byj GROUP BY j, k",
        "SELECT * FROM (SELECT *, row_number() OVER (PARTITION BY k ORDER BY v, j, s) r FROM items) WHERE r <= 2",
        "SELECT * FROM (SELECT *, rank() OVER (PARTITION BY k ORDER BY j) r FROM items) WHERE r = 1",
        "SELECT * FROM (SELECT *, row_number() OVER (PARTITION BY j ORDER BY v DESC) r FROM items) WHERE r = 1",
        "TABLE items UNION ALL TABLE coarse",
        "SELECT k, v FROM items UNION ALL SELECT v, k FROM appended"
      })
  void otherLanesStayAsSparkPlansThem(String lane) {
    Plan plan = sameRows("SELECT * FROM orders JOIN (" + lane + ") USING (k)");

    assertThat(plan.joins()).hasSize(1);
    assertThat(plan.all(LockstepProject.class)).isEmpty();
    assertThat(plan.all(LockstepUnion.class)).isEmpty();
  }

  @ParameterizedTest
  @ValueSource(booleans = {true, false})
  void theTablesOfAShuffledUnionAreReadAsColumns(boolean adaptive) {
    set(AQE, adaptive);
    set("spark.sql.files.openCostInBytes", 1);

    Plan plan = sameRows("SELECT * FROM orders JOIN (TABLE items UNION ALL TABLE plain) USING (k)");

    assertThat(plan.scans()).hasSize(3);
    assertThat(plan.shuffles()).isOne();
  }
}
