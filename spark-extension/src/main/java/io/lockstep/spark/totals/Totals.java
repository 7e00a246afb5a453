package io.lockstep.spark.totals;

import io.lockstep.spark.columns.Storage;
import io.lockstep.spark.formula.Formula;
import io.lockstep.spark.rows.Expressions;
import java.util.List;
import java.util.Optional;
import org.apache.spark.sql.catalyst.InternalRow;
import org.apache.spark.sql.catalyst.expressions.Attribute;
import org.apache.spark.sql.catalyst.expressions.Expression;
import org.apache.spark.sql.catalyst.expressions.Literal;
import org.apache.spark.sql.catalyst.expressions.UnscaledValue;
import org.apache.spark.sql.catalyst.expressions.aggregate.AggregateFunction;
import org.apache.spark.sql.catalyst.expressions.aggregate.Average;
import org.apache.spark.sql.catalyst.expressions.aggregate.Count;
import org.apache.spark.sql.catalyst.expressions.aggregate.DeclarativeAggregate;
import org.apache.spark.sql.catalyst.expressions.aggregate.Max;
import org.apache.spark.sql.catalyst.expressions.aggregate.Min;
import org.apache.spark.sql.catalyst.expressions.aggregate.Sum;
import org.apache.spark.sql.types.AtomicType;
import org.apache.spark.sql.types.DataType;
import org.apache.spark.sql.types.DataTypes;
import org.apache.spark.sql.types.DecimalType;
import org.apache.spark.sql.types.DoubleType;
import org.apache.spark.sql.types.FloatType;
import org.apache.spark.sql.types.IntegralType;

/** Which aggregate functions are simple, and the totals that make up their buffers in Spark. */
public final class Totals {
  private Totals() {}

  /** Without groups, Spark's generated loop is as fast at inputs that are computed by rows. */
  public static boolean supports(AggregateFunction function, boolean grouped) {
    if (!hasTotals(function, grouped) || !function.deterministic()) {
      return false;
    }
    Optional<Storage> storage = Storage.find(function.children().head().dataType());
    boolean small = storage.filter(held -> held.canBeKey() && !held.ordersAsBytes()).isPresent();
    boolean free =
        countsRows(function)
            || Expressions.isColumn(input(function))
            || Formula.canCompute(List.of(input(function)));
    return free || (grouped && small);
  }

  /** Whether the function's buffers for a group can be combined, whatever its input was. */
  public static boolean canMerge(AggregateFunction function) {
    return hasTotals(function, true);
  }

  /** The forms that give NULL on an integer's overflow have a further field. */
  private static boolean hasTotals(AggregateFunction function, boolean grouped) {
    return function instanceof DeclarativeAggregate
        && function.children().size() == 1
        && of(function, grouped).size() == function.aggBufferAttributes().size();
  }

  static boolean countsRows(AggregateFunction function) {
    return function instanceof Count
        && function.children().head() instanceof Literal literal
        && !literal.nullable();
  }

  /** A column holds a narrow decimal unscaled, which is how Spark's optimiser sums it. */
  static Expression input(AggregateFunction function) {
    Expression input = function.children().head();
    return input instanceof UnscaledValue unscaled
            && Storage.of(unscaled.child().dataType()) == Storage.DECIMAL
        ? unscaled.child()
        : input;
  }

  /** Empty if the function, which has one input, is not simple. */
  static List<Total> of(AggregateFunction function, boolean grouped) {
    if (function instanceof Count) {
      return List.of(new Total.Counted(countsRows(function)));
    }
    DataType type = function.children().head().dataType();
    if (function instanceof Min || function instanceof Max) {
      return Storage.find(type)
          .filter(
              storage -> type instanceof AtomicType && (storage.ordersAsLong() || isFloating(type)))
          .<Total>map(storage -> new Total.Extreme(storage, function instanceof Max))
          .stream()
          .toList();
    }
    return function instanceof Sum || function instanceof Average
        ? sums(function, type, grouped)
        : List.of();
  }

  private static List<Total> sums(AggregateFunction function, DataType type, boolean grouped) {
    if (function.aggBufferAttributes().head().dataType() instanceof DecimalType sum
        && Storage.of(sum) == Storage.WIDE_DECIMAL) {
      return List.of(
          new DecimalSum(sum.precision(), grouped),
          function instanceof Sum ? new Total.Empty() : new Total.Counted(false));
    }
    if (!(type instanceof IntegralType) && !isFloating(type)) {
      return List.of();
    }
    if (function instanceof Sum sum) {
      return List.of(
          isFloating(type)
              ? new Total.DoubleSum(Storage.of(type), false)
              : new Total.LongSum(() -> overflow(sum)));
    }
    return List.of(new Total.DoubleSum(Storage.of(type), true), new Total.Counted(false));
  }

  private static boolean isFloating(DataType type) {
    return type instanceof FloatType || type instanceof DoubleType;
  }

  /** Has Spark add two numbers that overflow, so that it raises its own error if it raises any. */
  private static void overflow(Sum sum) {
    Literal largest = new Literal(Long.MAX_VALUE, DataTypes.LongType);
    Expressions.replace(sum.mergeExpressions().head(), Attribute.class, buffer -> largest)
        .eval(InternalRow.empty());
  }
}
