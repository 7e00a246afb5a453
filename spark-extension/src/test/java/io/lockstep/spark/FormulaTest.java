package io.lockstep.spark;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.lockstep.spark.exec.LockstepAggregate;
import io.lockstep.spark.formula.Formula;
import io.lockstep.spark.shim.Scala;
import java.util.List;
import java.util.stream.Collectors;
import org.apache.spark.sql.catalyst.plans.logical.LogicalPlan;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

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
          "p.v * 3 - q.v + p.b > 20",
          "p.l <=> q.l",
          "p.d <=> q.d",
          "p.f < q.f",
          "p.f >= q.d",
          "p.w > q.m",
          "p.i IN (q.b, 0, -1) OR p.d IN (q.d, 0D)",
          "(p.b IN (q.b, NULL)) IS NULL",
          "p.s = q.s",
          "p.s <=> q.s OR q.s IS NULL",
          "p.s NOT IN ('', 'a longer text of many bytes') OR q.s = 'a'");

  private static final List<String> VALUES =
      List.of(
          "CASE WHEN p.t THEN p.l WHEN q.s = 'a' THEN 7 WHEN q.t THEN NULL ELSE q.i END",
          "CASE WHEN p.v > q.v THEN p.d END",
          "IF(p.t, q.t, p.i > 0)",
          "IF(q.t, p.w, q.m)",
          "greatest(p.d, q.d, -2D)",
          "least(p.d, q.d)",
          "least(p.f, q.f)",
          "greatest(p.l, q.l, p.i)",
          "least(p.day, q.day - 3)",
          "datediff(p.day, q.day)",
          "p.d + q.d * 3 - p.f",
          "-p.d - abs(q.d)",
          "double(p.l) + q.m * 1D + double(p.w)",
          "abs(p.m) - -q.w + abs(p.v - q.v)",
          "p.m * (1 - q.m) * (1 + p.m)",
          "p.w * q.v + 0.125",
          "p.m + q.m",
          "CAST(p.m AS DECIMAL(9, 4)) + CAST(q.b AS DECIMAL(5, 1))",
          "int(p.v) + int(q.t)",
          "try_divide(p.v, q.d)",
          "IF(q.b = 0, 0, p.v / q.b)",
          "CASE WHEN q.t THEN 1 WHEN q.b <> 0 THEN p.i % q.b END",
          "IF(p.t, IF(q.b <> 0, pmod(p.i, q.b), 1), 2)",
          "pmod(p.l, 7) + q.l % -3 + p.l DIV 5");

  private static final List<String> ZERO_DIVISORS =
      List.of("p.v / q.d", "p.v % q.b", "pmod(p.v, q.b)", "p.v DIV q.b", "IF(q.t, p.v / q.b, 0)");

  private static final List<String> OVERFLOWS =
      List.of(
          "p.l + q.l",
          "p.l - q.l",
          "p.l * q.l",
          "p.i + q.i",
          "p.i * q.i",
          "p.b - q.b",
          "-p.l + q.b",
          "abs(p.i) + q.v",
          "p.l DIV coalesce(nullif(q.l, 0), 1)",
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
          array(NULL, true, false)[int(id DIV 5 %% 3)] t,
          array(NULL, 0F, -0F, float('NaN'), 0.1F, -2.5F)[int(id %% 6)] f,
          CAST(array(NULL, 0, 1.28, -1.28, -1.29, 327.68, 1234567890123.45)[int(id DIV 2 %% 7)] AS DECIMAL(24, 2)) w,
          array(NULL, '', 'a', 'b', 'a longer text of many bytes', 'a longer text of many bytez')[int(id %% 6)] s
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
      agrees("SELECT k, s, v FROM words JOIN (SELECT k, v FROM p) USING (k) WHERE " + filter);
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
          "SELECT p.v, x, y FROM p JOIN (SELECT k, v * 2 - b x, w * m y FROM runs WHERE %s) USING (k)"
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

  @ParameterizedTest
  @ValueSource(booleans = {true, false})
  void valuesAreSparks(boolean ansi) {
    set("spark.sql.ansi.enabled", ansi);
    for (String value : VALUES) {
      assertThat(sameRows(ofEachPair(List.of(value))).all(LockstepAggregate.class))
          .as(value)
          .hasSize(2);
    }
  }

  @Test
  void divisionByZeroIsSparksErrorOrNull() {
    for (String value : ZERO_DIVISORS) {
      assertThatThrownBy(() -> spark.sql(ofEachPair(List.of(value))).collect())
          .hasMessageContaining("_BY_ZERO");
    }
    set("spark.sql.ansi.enabled", false);
    assertThat(sameRows(ofEachPair(ZERO_DIVISORS)).all(LockstepAggregate.class)).hasSize(2);
  }

  @Test
  void numbersThatOutgrowALongOrTheirTypeAreLeftToSpark() {
    List<String> values =
        List.of(
            "p.w * q.w",
            "double(p.l * 1.5) + q.v",
            "try_cast(p.l AS INT) + q.v",
            "try_cast(p.w AS DECIMAL(4, 2)) + q.v");
    assertThat(values).allMatch(FormulaTest::isFormula);
    for (String value : values) {
      assertThat(sameRows(ofEachPair(List.of(value))).all(LockstepAggregate.class)).hasSize(2);
    }
  }

  /** With a group for each pair of rows, an aggregate shows each value that it was given. */
  private static String ofEachPair(List<String> values) {
    return values.stream()
        .map(value ->
            (value.contains(".w") || value.contains(".m") ? "sum(%s)" : "string(max(%s))")
                .formatted(value))
        .collect(
            Collectors.joining(
                ", ", "SELECT p.v, q.v, ", " FROM p JOIN runs q USING (k) GROUP BY 1, 2"));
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
    assertThat(VALUES).allMatch(FormulaTest::isFormula);
    assertThat(ZERO_DIVISORS).allMatch(FormulaTest::isFormula);
    assertThat(
            List.of(
                "p.m / q.m",
                "int(p.m)",
                "p.f + q.f",
                "p.w * q.w * p.w * q.w",
                "p.s < q.s",
                "coalesce(p.s, q.s)",
                "string(p.l) IS NULL"))
        .noneMatch(FormulaTest::isFormula);
  }

  private static boolean isFormula(String value) {
    LogicalPlan project =
        spark.sql("SELECT " + value + " FROM p, runs q").queryExecution().optimizedPlan();
    return Formula.canCompute(Scala.list(project.expressions().head().children()));
  }
}
