package io.lockstep.spark;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.lockstep.spark.exec.LockstepAggregate;
import io.lockstep.spark.rows.Formula;
import io.lockstep.spark.shim.Scala;
import java.util.List;
import org.apache.spark.sql.catalyst.plans.logical.LogicalPlan;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Expressions that are computed a column at a time, in each place that takes them. */
class FormulaTest extends SparkTest {
  private static final List<String> CONDITIONS =
      List.of(
          "p.l < q.l",
          "p.l >= q.i",
          "p.i = q.b",
          "p.i != q.i",
          "p.d <= q.d",
          "p.d = q.d",
          "p.d > q.d OR p.d > 0D",
          "p.m > q.m",
          "p.m < 1.50 OR q.m <= -1.25",
          "p.day > q.day + 5",
          "p.t = q.t",
          "p.t < q.t",
          "(p.t AND q.t) IS NULL",
          "NOT (p.t OR q.t)",
          "(p.t OR q.i > 0) = (q.t AND p.l IS NOT NULL)",
          "coalesce(p.l, q.l, 0L) > coalesce(q.i, p.i)",
          "p.v * 3 - q.v + p.b > 20");

  private static final List<String> OVERFLOWS =
      List.of(
          "p.l + q.l",
          "p.l - q.l",
          "p.l * q.l",
          "p.i + q.i",
          "p.i * q.i",
          "p.b - q.b",
          "try_add(p.l, q.l)");

  /**
   * Each kind of value meets each other in some run, and the runs fill several steps of a formula.
   */
  @BeforeAll
  static void writeTables() {
    String rows =
        """
        SELECT id %% %d k, id v,
          array(NULL, 0L, -1L, 1L, 9223372036854775807L, -9223372036854775808L, 4294967296L)[int(id %% 7)] l,
          array(NULL, 0, -1, 2147483647, -2147483648)[int(id %% 5)] i,
          array(NULL, 0Y, 127Y, -128Y)[int(id DIV 3 %% 4)] b,
          array(NULL, 0D, -0D, double('NaN'), -double('NaN'), double('Inf'), -1.5D, -2.5D)[int(id DIV 2 %% 8)] d,
          CAST(nullif(id %% 9, 2) * 0.75 - 3 AS DECIMAL(6, 2)) m,
          date_add(DATE '2020-01-01', int(nullif(id %% 13, 1))) day,
          array(NULL, true, false)[int(id DIV 5 %% 3)] t
        FROM range(%d)\
        """;
    table("p", 2, "k", rows.formatted(11, 300));
    table("runs", 2, "k", rows.formatted(11, 280));
    table("singles", 2, "k", rows.formatted(1000, 9));
    table("unsorted", 0, "k", rows.formatted(11, 280));
  }

  private static void agrees(String sql) {
    assertThat(sameRows(sql).joins()).as(sql).isNotEmpty();
  }

  /** Each append has a dictionary of its own, with other values at the same places. */
  @Test
  void filtersOnTextMeetEachDictionaryAfresh() {
    String rows =
        "SELECT id k, array(NULL, '', 'x', '1', '22', '3')[int((id + %d) %% 6)] s, id %% 4 n FROM range(600)";
    table("words", 2, "k", rows.formatted(0));
    spark.sql("INSERT INTO words " + rows.formatted(1));
    set(BATCH_ROWS, 64);
    for (String filter :
        List.of(
            "s IN ('', '22')",
            "s IS NULL OR s LIKE '%2'",
            "n > 0 AND s <> '3' AND length(s) < 2 AND n < length(s) + 1",
            "s RLIKE '^[0-9]+$' AND int(s) > 1")) {
      agrees("SELECT k, s, v FROM words JOIN p USING (k) WHERE " + filter);
    }
  }

  @Test
  void conditionsKeepSparksPairs() {
    for (String condition : CONDITIONS) {
      agrees(
          "SELECT count(*), sum(hash(p.v, q.v)) FROM p JOIN runs q ON p.k = q.k AND (%s)"
              .formatted(condition));
    }
  }

  @ParameterizedTest
  @CsvSource({
    "JOIN unsorted, 4096",
    "JOIN runs, 7",
    "FULL JOIN singles, 4096",
    "LEFT JOIN singles, 3"
  })
  void conditionReadsAPaddedLane(String join, int batchRows) {
    set(BATCH_ROWS, batchRows);
    agrees(
        "SELECT p.v, q.v FROM p LEFT JOIN singles s ON p.k = s.k %s q ON p.k = q.k AND (s.v IS NULL OR s.v + q.b > p.b)"
            .formatted(join));
  }

  @Test
  void filtersAndComputedColumnsOfAScan() {
    for (String condition :
        List.of("d >= 0D", "l > i OR NOT t", "m < 1.50 AND day > DATE '2020-01-04'")) {
      agrees(
          "SELECT p.v, w FROM p JOIN (SELECT k, v * 2 - b w FROM runs WHERE %s) USING (k)"
              .formatted(condition));
    }
  }

  @Test
  void overflowIsSparksErrorOrWrapsOrIsNull() {
    for (String value : OVERFLOWS) {
      String sql =
          "SELECT k, count(%1$s), min(%1$s), max(%1$s) FROM p JOIN runs q USING (k) GROUP BY k"
              .formatted(value);
      set("spark.sql.ansi.enabled", value.startsWith("try"));
      assertThat(sameRows(sql).all(LockstepAggregate.class)).hasSize(1);
      if (!value.startsWith("try")) {
        set("spark.sql.ansi.enabled", true);
        assertThatThrownBy(() -> spark.sql(sql).collect())
            .hasMessageContaining("ARITHMETIC_OVERFLOW");
      }
    }
  }

  @Test
  void overflowThatAGuardPreventsIsNoError() {
    agrees(
        "SELECT p.v, q.v FROM p JOIN runs q ON p.k = q.k AND (p.l > 1 OR p.l < -1 OR p.l + q.v > 9)");
  }

  @Test
  void onlyKnownExpressionsAreFormulas() {
    assertThat(CONDITIONS).allMatch(FormulaTest::isFormula);
    assertThat(OVERFLOWS).allMatch(FormulaTest::isFormula);
    assertThat(
            List.of(
                "p.l / q.l",
                "int(p.l)",
                "p.d + q.d",
                "p.m + q.m",
                "p.l <=> q.l",
                "string(p.l) IS NULL"))
        .noneMatch(FormulaTest::isFormula);
  }

  private static boolean isFormula(String value) {
    LogicalPlan project =
        spark.sql("SELECT " + value + " FROM p, runs q").queryExecution().optimizedPlan();
    return Formula.canCompute(Scala.list(project.expressions().head().children()));
  }
}
