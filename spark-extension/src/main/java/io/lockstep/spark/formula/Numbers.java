package io.lockstep.spark.formula;

import io.lockstep.spark.columns.Arithmetic;
import io.lockstep.spark.columns.Doubles;
import io.lockstep.spark.columns.Logic;
import io.lockstep.spark.columns.LongColumn;
import io.lockstep.spark.columns.Storage;
import java.math.BigInteger;
import org.apache.spark.sql.catalyst.expressions.Abs;
import org.apache.spark.sql.catalyst.expressions.Add;
import org.apache.spark.sql.catalyst.expressions.BinaryArithmetic;
import org.apache.spark.sql.catalyst.expressions.BinaryExpression;
import org.apache.spark.sql.catalyst.expressions.Cast;
import org.apache.spark.sql.catalyst.expressions.DateAdd;
import org.apache.spark.sql.catalyst.expressions.DateDiff;
import org.apache.spark.sql.catalyst.expressions.DateSub;
import org.apache.spark.sql.catalyst.expressions.Divide;
import org.apache.spark.sql.catalyst.expressions.EvalMode;
import org.apache.spark.sql.catalyst.expressions.Expression;
import org.apache.spark.sql.catalyst.expressions.IntegralDivide;
import org.apache.spark.sql.catalyst.expressions.Multiply;
import org.apache.spark.sql.catalyst.expressions.Pmod;
import org.apache.spark.sql.catalyst.expressions.Remainder;
import org.apache.spark.sql.catalyst.expressions.Subtract;
import org.apache.spark.sql.catalyst.expressions.UnaryMinus;
import org.apache.spark.sql.catalyst.expressions.UnscaledValue;
import org.apache.spark.sql.types.BooleanType;
import org.apache.spark.sql.types.DataType;
import org.apache.spark.sql.types.DecimalType;
import org.apache.spark.sql.types.DoubleType;
import org.apache.spark.sql.types.FloatType;
import org.apache.spark.sql.types.IntegralType;
import org.jspecify.annotations.Nullable;

/** The recipes of arithmetic and of casts. Whatever Spark would round has none. */
final class Numbers {
  private interface Checked {
    boolean apply(LongColumn left, LongColumn right, int count, LongColumn into);
  }

  /** Below this, one division turns a decimal into the double that Java gives for it. */
  private static final long EXACT_IN_DOUBLE = 1L << 52;

  private Numbers() {}

  static @Nullable Recipe recipe(Expression node) {
    if (node instanceof UnscaledValue unscaled) {
      return steps -> steps.number(unscaled.child());
    }
    if (node instanceof Cast cast) {
      return cast(cast.child(), cast.dataType());
    }
    if (node instanceof UnaryMinus || node instanceof Abs) {
      return sign(node.children().head(), node instanceof Abs);
    }
    if (node instanceof DateAdd || node instanceof DateSub || node instanceof DateDiff) {
      return exact(
          (BinaryExpression) node,
          node instanceof DateAdd ? Arithmetic::add : Arithmetic::subtract);
    }
    if (!(node instanceof BinaryArithmetic operation)) {
      return null;
    }
    DataType operands = operation.left().dataType();
    return operands instanceof DoubleType
        ? onDoubles(operation)
        : Values.isExact(operands) ? onExact(operation) : null;
  }

  private static @Nullable Recipe cast(Expression child, DataType to) {
    DataType from = child.dataType();
    if (to instanceof DoubleType && from instanceof FloatType) {
      return steps -> steps.apply(Doubles::ofFloats, steps.number(child));
    }
    if (to instanceof DoubleType && Values.isExact(from)) {
      return steps -> asDouble(steps, steps.number(child), from);
    }
    return Values.isExact(to)
            && (Values.isExact(from) || (from instanceof BooleanType && to instanceof IntegralType))
            && Values.scale(from) <= Values.scale(to)
        ? steps -> fit(steps, scaled(steps, child, Values.scale(to)), to)
        : null;
  }

  private static LongColumn asDouble(Steps steps, LongColumn unscaled, DataType type) {
    LongColumn whole = steps.apply(Doubles::ofWhole, unscaled);
    if (!(type instanceof DecimalType decimal)) {
      return whole;
    }
    steps.require(count -> Arithmetic.fits(unscaled, count, EXACT_IN_DOUBLE));
    long unit = Double.doubleToRawLongBits((double) powerOfTen(decimal.scale()));
    return steps.apply(Doubles::divide, whole, steps.constant(unit));
  }

  private static @Nullable Recipe sign(Expression child, boolean absolute) {
    if (child.dataType() instanceof DoubleType) {
      return steps -> steps.apply(absolute ? Doubles::abs : Doubles::negate, steps.number(child));
    }
    if (!Values.isExact(child.dataType())) {
      return null;
    }
    return steps -> {
      LongColumn value = steps.number(child);
      LongColumn zero = steps.constant(0);
      LongColumn negated =
          fit(steps, checked(steps, Arithmetic::subtract, zero, value), child.dataType());
      return absolute
          ? steps.choose(steps.apply(Logic::less, value, zero), negated, value)
          : negated;
    };
  }

  private static @Nullable Recipe onDoubles(BinaryArithmetic node) {
    if (node instanceof Divide) {
      return steps -> steps.apply(Doubles::divide, steps.number(node.left()), divisor(steps, node));
    }
    Steps.Binary operation =
        node instanceof Add
            ? Doubles::add
            : node instanceof Subtract
                ? Doubles::subtract
                : node instanceof Multiply ? Doubles::multiply : null;
    return operation == null
        ? null
        : steps -> steps.apply(operation, steps.number(node.left()), steps.number(node.right()));
  }

  private static @Nullable Recipe onExact(BinaryArithmetic node) {
    int left = Values.scale(node.left().dataType());
    int right = Values.scale(node.right().dataType());
    int scale = Values.scale(node.dataType());
    if ((node instanceof Add || node instanceof Subtract) && scale == Math.max(left, right)) {
      return exact(node, node instanceof Add ? Arithmetic::add : Arithmetic::subtract);
    }
    if (node instanceof Multiply && scale == left + right) {
      return exact(node, Arithmetic::multiply);
    }
    return node.left().dataType() instanceof IntegralType ? division(node) : null;
  }

  private static Recipe exact(BinaryExpression node, Checked operation) {
    int scale = node instanceof Multiply ? 0 : Values.scale(node.dataType());
    return steps -> {
      LongColumn left = scaled(steps, node.left(), scale);
      LongColumn right = scaled(steps, node.right(), scale);
      return fit(steps, checked(steps, operation, left, right), node.dataType());
    };
  }

  private static @Nullable Recipe division(BinaryArithmetic node) {
    if (node instanceof IntegralDivide) {
      return steps ->
          checked(steps, Arithmetic::divide, steps.number(node.left()), divisor(steps, node));
    }
    if (!(node instanceof Remainder || node instanceof Pmod)) {
      return null;
    }
    return steps -> {
      LongColumn divisor = divisor(steps, node);
      LongColumn rest = steps.apply(Arithmetic::remainder, steps.number(node.left()), divisor);
      if (node instanceof Remainder) {
        return rest;
      }
      LongColumn raised =
          fit(steps, checked(steps, Arithmetic::add, rest, divisor), node.dataType());
      return steps.choose(
          steps.apply(Logic::less, rest, steps.constant(0)),
          steps.apply(Arithmetic::remainder, raised, divisor),
          rest);
    };
  }

  /** NULL in place of zero, unless that is an error. */
  private static LongColumn divisor(Steps steps, BinaryArithmetic node) {
    LongColumn divisor = steps.number(node.right());
    LongColumn isZero =
        steps.apply(
            Logic::equal,
            Conditions.rank(steps, divisor, node.right().dataType()),
            steps.constant(0));
    if (node.evalMode().equals(EvalMode.ANSI())) {
      steps.forbid(isZero);
    }
    return steps.choose(isZero, steps.nulls(), divisor);
  }

  /** Unscaled, with at least that many digits after the point. */
  private static LongColumn scaled(Steps steps, Expression node, int scale) {
    int digits = scale - Values.scale(node.dataType());
    LongColumn value = steps.number(node);
    return digits <= 0
        ? value
        : checked(steps, Arithmetic::multiply, value, steps.constant(powerOfTen(digits)));
  }

  /** Gives up on a value that the type may not hold. */
  private static LongColumn fit(Steps steps, LongColumn values, DataType type) {
    Storage storage = Storage.of(type);
    if (storage != Storage.LONG && storage != Storage.WIDE_DECIMAL) {
      long bound =
          type instanceof DecimalType decimal
              ? powerOfTen(decimal.precision()) - 1
              : 1L << (type.defaultSize() * Byte.SIZE - 1);
      steps.require(count -> Arithmetic.fits(values, count, bound));
    }
    return values;
  }

  private static LongColumn checked(
      Steps steps, Checked operation, LongColumn left, LongColumn right) {
    return steps.attempt((count, into) -> operation.apply(left, right, count, into));
  }

  private static long powerOfTen(int digits) {
    return BigInteger.TEN.pow(digits).longValueExact();
  }
}
