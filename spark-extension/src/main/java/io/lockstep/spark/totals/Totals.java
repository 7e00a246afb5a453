package io.lockstep.spark.totals;

import io.lockstep.spark.columns.Storage;
import io.lockstep.spark.rows.Expressions;
import io.lockstep.spark.shim.Scala;
import java.util.ArrayList;
import java.util.List;
import java.util.function.ToIntFunction;
import org.apache.spark.sql.catalyst.InternalRow;
import org.apache.spark.sql.catalyst.expressions.Attribute;
import org.apache.spark.sql.catalyst.expressions.AttributeReference;
import org.apache.spark.sql.catalyst.expressions.ExprId;
import org.apache.spark.sql.catalyst.expressions.Expression;
import org.apache.spark.sql.catalyst.expressions.GenericInternalRow;
import org.apache.spark.sql.catalyst.expressions.Literal;
import org.apache.spark.sql.catalyst.expressions.UnsafeProjection;
import org.apache.spark.sql.catalyst.expressions.UnscaledValue;
import org.apache.spark.sql.catalyst.expressions.aggregate.AggregateFunction;
import org.apache.spark.sql.catalyst.expressions.aggregate.Average;
import org.apache.spark.sql.catalyst.expressions.aggregate.Count;
import org.apache.spark.sql.catalyst.expressions.aggregate.Max;
import org.apache.spark.sql.catalyst.expressions.aggregate.Min;
import org.apache.spark.sql.catalyst.expressions.aggregate.Sum;
import org.apache.spark.sql.types.AtomicType;
import org.apache.spark.sql.types.DataType;
import org.apache.spark.sql.types.DataTypes;
import org.apache.spark.sql.types.DoubleType;
import org.apache.spark.sql.types.FloatType;
import org.apache.spark.sql.types.IntegralType;
import org.apache.spark.sql.vectorized.ColumnarBatch;
import scala.collection.Iterator;

/** The partial results of aggregates over a whole partition, in the buffers that Spark merges. */
public final class Totals {
  private Totals() {}

  /** Whether the function is one of the simple ones, over a column as it is. */
  public static boolean supports(AggregateFunction function) {
    return !fields(function, attribute -> 0).isEmpty();
  }

  /** One row with the buffers of all of the functions, which must be supported. */
  public static InternalRow of(
      List<AggregateFunction> functions, List<Attribute> input, Iterator<ColumnarBatch> batches) {
    List<ExprId> ids = input.stream().map(Attribute::exprId).toList();
    List<Total> totals = new ArrayList<>();
    List<DataType> types = new ArrayList<>();
    for (AggregateFunction function : functions) {
      totals.addAll(fields(function, attribute -> ids.indexOf(attribute.exprId())));
      types.addAll(
          Expressions.types(Scala.<AttributeReference>list(function.aggBufferAttributes())));
    }
    while (batches.hasNext()) {
      ColumnarBatch batch = batches.next();
      for (Total total : totals) {
        total.add(batch);
      }
    }
    return UnsafeProjection.create(Scala.seq(Expressions.references(types)))
        .apply(new GenericInternalRow(totals.stream().map(Total::value).toArray()));
  }

  /** Empty if the function is not supported. */
  private static List<Total> fields(AggregateFunction function, ToIntFunction<Attribute> ordinals) {
    if (function.children().size() != 1) {
      return List.of();
    }
    Expression input = function.children().head();
    if (function instanceof Count && input instanceof Literal literal && !literal.nullable()) {
      return List.of(new Total.Counted(-1));
    }
    // A column holds a narrow decimal unscaled, which is how Spark's optimiser sums it.
    Expression held =
        input instanceof UnscaledValue unscaled
                && Storage.of(unscaled.child().dataType()) == Storage.DECIMAL
            ? unscaled.child()
            : input;
    if (!(held instanceof Attribute column)) {
      return List.of();
    }
    List<Total> fields = fields(function, ordinals.applyAsInt(column), input.dataType());
    // The forms that give NULL on overflow have a further field.
    return fields.size() == function.aggBufferAttributes().size() ? fields : List.of();
  }

  private static List<Total> fields(AggregateFunction function, int ordinal, DataType type) {
    Storage storage = Storage.of(type);
    boolean whole = type instanceof IntegralType;
    boolean fractional = type instanceof FloatType || type instanceof DoubleType;
    if (function instanceof Count) {
      return List.of(new Total.Counted(ordinal));
    }
    if (function instanceof Sum sum && whole) {
      return List.of(new Total.LongSum(ordinal, () -> overflow(sum)));
    }
    if (function instanceof Sum && fractional) {
      return List.of(new Total.DoubleSum(ordinal, storage, false));
    }
    if (function instanceof Average && (whole || fractional)) {
      return List.of(new Total.DoubleSum(ordinal, storage, true), new Total.Counted(ordinal));
    }
    if ((function instanceof Min || function instanceof Max)
        && type instanceof AtomicType
        && (storage.ordersAsLong() || fractional)) {
      return List.of(new Total.Extreme(ordinal, type, function instanceof Max));
    }
    return List.of();
  }

  /** Has Spark add two numbers that overflow, so that it raises its own error if it raises any. */
  private static void overflow(Sum sum) {
    Literal largest = new Literal(Long.MAX_VALUE, DataTypes.LongType);
    Expressions.replace(sum.mergeExpressions().head(), Attribute.class, buffer -> largest)
        .eval(InternalRow.empty());
  }
}
