package io.lockstep.spark;

import static org.assertj.core.api.Assertions.assertThat;

import io.lockstep.spark.columns.Column;
import io.lockstep.spark.columns.Columns;
import io.lockstep.spark.formula.Formula;
import io.lockstep.spark.rows.Expressions;
import io.lockstep.spark.shim.Scala;
import java.util.List;
import java.util.Random;
import java.util.regex.Pattern;
import java.util.stream.IntStream;
import org.apache.spark.sql.catalyst.InternalRow;
import org.apache.spark.sql.catalyst.expressions.Alias;
import org.apache.spark.sql.catalyst.expressions.Attribute;
import org.apache.spark.sql.catalyst.expressions.Expression;
import org.apache.spark.sql.catalyst.plans.logical.LogicalPlan;
import org.apache.spark.sql.types.DataType;
import org.apache.spark.sql.vectorized.ColumnarArray;
import org.jspecify.annotations.Nullable;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/**
 * Random expressions against Spark's evaluation. Each row is computed alone, so that one which a
 * formula gives up on does not hide the others.
 */
class RandomFormulaTest extends SparkTest {
  private static final int EXPRESSIONS = Integer.getInteger("formula.expressions", 400);
  private static final Pattern HOLE = Pattern.compile("[#?]");

  private static final String ROWS =
      """
      SELECT
        array(NULL, 0L, -1L, 7L, -30L, 9223372036854775807L, -9223372036854775808L)[int(id % 7)] l,
        array(NULL, 0, -1, 3, 1000, 2147483647, -2147483648, 5, -9)[int(id % 9)] i,
        array(NULL, 0Y, 127Y, -128Y, 2Y)[int(id % 5)] b,
        array(NULL, 0D, -0D, double('NaN'), double('-Inf'), 0.1D, -2.5D, 1e300D)[int(id % 8)] d,
        array(NULL, -0F, float('NaN'), 0.1F)[int(id DIV 3 % 4)] f,
        CAST(array(NULL, 0, 9999.99, -9999.99, 1.28, -0.07)[int(id DIV 2 % 6)] AS DECIMAL(6, 2)) m,
        CAST(array(NULL, -1.28, 0.001, 9223372036854775.807, -9223372036854775.809, 4503599627370.497)
          [int(id DIV 5 % 6)] AS DECIMAL(24, 3)) w,
        array(NULL, true, false)[int(id DIV 7 % 3)] t,
        array(NULL, '', 'a', 'many more than eight')[int(id DIV 11 % 4)] s
      FROM range(0, 300, 1, 1)\
      """;

  /** With {@code #} for a number and {@code ?} for a truth value. */
  private static final List<String> NUMBERS =
      List.of(
          """
          (# + #);(# - #);(# * #);(# / #);(i DIV b);(l DIV i);(int(#) % i);pmod(bigint(#), b);\
          pmod(i, int(#));(- #);abs(#);IF(?, #, #);CASE WHEN ? THEN # WHEN ? THEN # END;\
          coalesce(#, #);least(#, #);greatest(#, #, #);double(#);tinyint(#);int(?);try_add(#, #);\
          try_divide(#, #);CAST(# AS DECIMAL(7, 3));CAST(# AS DECIMAL(20, 4))\
          """
              .split(";", -1));

  private static final List<String> TRUTHS =
      List.of(
          """
          (# < #);(# >= #);(# = #);(# <=> #);(# <> 0);(# IN (#, #));(# IS NULL);(? AND ?);(? OR ?);\
          (NOT ?);(? = ?);(s IN ('a', 'many more than eight'));(s <=> '')\
          """
              .split(";", -1));

  private static final List<String> LEAVES =
      List.of("l", "i", "i", "b", "d", "f", "m", "m", "w", "2", "-3L", "0.50", "1.5D");

  private final Random random = new Random(11);

  private String expression(boolean truth, int depth) {
    if (depth == 0) {
      return truth ? "t" : LEAVES.get(random.nextInt(LEAVES.size()));
    }
    List<String> forms = truth ? TRUTHS : NUMBERS;
    return HOLE.matcher(forms.get(random.nextInt(forms.size())))
        .replaceAll(hole -> expression(hole.group().equals("?"), random.nextInt(depth)));
  }

  @ParameterizedTest
  @ValueSource(booleans = {true, false})
  void whatIsComputedIsSparksValue(boolean ansi) {
    table("r", 0, "l", ROWS);
    set("spark.sql.ansi.enabled", ansi);
    InternalRow[] rows = spark.table("r").queryExecution().executedPlan().executeCollect();
    List<Attribute> columns = Scala.list(spark.table("r").queryExecution().analyzed().output());
    long computed = 0;
    for (int i = 0; i < EXPRESSIONS; i++) {
      String sql = "SELECT %s x FROM r".formatted(expression(i % 3 == 0, 3));
      LogicalPlan plan;
      try {
        plan = spark.sql(sql).queryExecution().optimizedPlan();
      } catch (ArithmeticException constantFails) {
        continue;
      }
      Expression bound =
          Expressions.bind(
              ((Alias) plan.expressions().head()).child(),
              column ->
                  IntStream.range(0, columns.size())
                      .filter(ordinal -> columns.get(ordinal).name().equals(column.name()))
                      .findFirst()
                      .orElse(-1));
      if (plan.children().head().children().isEmpty() && Formula.canCompute(List.of(bound))) {
        computed += check(sql, bound, Expressions.types(columns), rows);
      }
    }
    assertThat(computed).isGreaterThan((long) EXPRESSIONS * rows.length / 2);
  }

  /** Returns how many rows the formula did not give up on. */
  private static int check(String sql, Expression bound, List<DataType> types, InternalRow[] rows) {
    Formula formula = new Formula(List.of(bound), types);
    int computed = 0;
    for (int row = 0; row < rows.length; row++) {
      for (int field = 0; field < types.size(); field++) {
        formula.input(field).clear();
        formula.input(field).append(rows[row], field);
      }
      if (formula.tryToCompute(1)) {
        computed++;
        assertThat(result(formula, bound.dataType()))
            .as("row %d of %s", row, sql)
            .isEqualTo(bound.eval(rows[row]));
      }
    }
    return computed;
  }

  private static @Nullable Object result(Formula formula, DataType type) {
    Column values = Columns.create(type);
    formula.appendResult(0, 1, values);
    return values.isNullAt(0) ? null : new ColumnarArray(values, 0, 1).get(0, type);
  }
}
