package io.lockstep.spark.formula;

import io.lockstep.spark.columns.BytesColumn;
import io.lockstep.spark.columns.Column;
import io.lockstep.spark.columns.Doubles;
import io.lockstep.spark.columns.Logic;
import io.lockstep.spark.columns.LongColumn;
import io.lockstep.spark.columns.Storage;
import io.lockstep.spark.shim.Scala;
import java.util.List;
import org.apache.spark.sql.catalyst.expressions.And;
import org.apache.spark.sql.catalyst.expressions.CaseWhen;
import org.apache.spark.sql.catalyst.expressions.Coalesce;
import org.apache.spark.sql.catalyst.expressions.EqualNullSafe;
import org.apache.spark.sql.catalyst.expressions.EqualTo;
import org.apache.spark.sql.catalyst.expressions.Expression;
import org.apache.spark.sql.catalyst.expressions.GreaterThan;
import org.apache.spark.sql.catalyst.expressions.GreaterThanOrEqual;
import org.apache.spark.sql.catalyst.expressions.Greatest;
import org.apache.spark.sql.catalyst.expressions.If;
import org.apache.spark.sql.catalyst.expressions.In;
import org.apache.spark.sql.catalyst.expressions.IsNotNull;
import org.apache.spark.sql.catalyst.expressions.IsNull;
import org.apache.spark.sql.catalyst.expressions.Least;
import org.apache.spark.sql.catalyst.expressions.LessThan;
import org.apache.spark.sql.catalyst.expressions.LessThanOrEqual;
import org.apache.spark.sql.catalyst.expressions.Not;
import org.apache.spark.sql.catalyst.expressions.Or;
import org.apache.spark.sql.types.DataType;
import org.jspecify.annotations.Nullable;

/** The recipes of comparisons, of logic, and of choices among values. */
final class Conditions {
  private Conditions() {}

  static @Nullable Recipe recipe(Expression node) {
    List<Expression> operands = Scala.list(node.children());
    if (node instanceof If || node instanceof CaseWhen) {
      return steps -> cases(steps, operands);
    }
    if (operands.isEmpty()
        || operands.stream()
            .anyMatch(each -> !each.dataType().equals(operands.get(0).dataType()))) {
      return null;
    }
    Expression first = operands.get(0);
    Expression last = operands.get(operands.size() - 1);
    if (node instanceof And) {
      return steps -> steps.apply(Logic::and, steps.number(first), steps.number(last));
    }
    if (node instanceof Or) {
      return steps -> or(steps, steps.number(first), steps.number(last));
    }
    if (node instanceof Not) {
      return steps -> not(steps, steps.number(first));
    }
    if (node instanceof IsNull) {
      return steps -> isNull(steps, steps.value(first));
    }
    if (node instanceof IsNotNull) {
      return steps -> not(steps, isNull(steps, steps.value(first)));
    }
    if (node instanceof EqualTo || (node instanceof In && operands.size() > 1)) {
      return steps -> equalsAny(steps, first, operands.subList(1, operands.size()));
    }
    if (node instanceof EqualNullSafe) {
      return steps -> same(steps, comparable(steps, first), comparable(steps, last));
    }
    if (node instanceof Coalesce || node instanceof Least || node instanceof Greatest) {
      return steps ->
          operands.stream()
              .map(steps::number)
              .reduce((left, right) -> better(steps, node, left, right))
              .orElseThrow();
    }
    return Values.isNumber(first.dataType()) ? order(node, first, last) : null;
  }

  private static @Nullable Recipe order(Expression node, Expression left, Expression right) {
    if (node instanceof LessThan) {
      return steps -> less(steps, left, right);
    }
    if (node instanceof GreaterThan) {
      return steps -> less(steps, right, left);
    }
    if (node instanceof LessThanOrEqual) {
      return steps -> not(steps, less(steps, right, left));
    }
    return node instanceof GreaterThanOrEqual
        ? steps -> not(steps, less(steps, left, right))
        : null;
  }

  /** Takes each condition followed by its value, and then any value for the other rows. */
  private static LongColumn cases(Steps steps, List<Expression> rest) {
    if (rest.size() < 2) {
      return rest.isEmpty() ? steps.nulls() : steps.number(rest.get(0));
    }
    return steps.branch(
        steps.number(rest.get(0)),
        () -> steps.number(rest.get(1)),
        () -> cases(steps, rest.subList(2, rest.size())));
  }

  /** The right value only if the left one is NULL or loses to it. */
  private static LongColumn better(
      Steps steps, Expression node, LongColumn left, LongColumn right) {
    LongColumn best = left;
    if (!(node instanceof Coalesce)) {
      LongColumn one = rank(steps, left, node.dataType());
      LongColumn other = rank(steps, right, node.dataType());
      LongColumn loses =
          node instanceof Least
              ? steps.apply(Logic::less, other, one)
              : steps.apply(Logic::less, one, other);
      best = steps.choose(loses, right, left);
    }
    return steps.apply(Logic::coalesce, best, right);
  }

  private static LongColumn equalsAny(Steps steps, Expression sought, List<Expression> list) {
    Column value = comparable(steps, sought);
    return list.stream()
        .map(item -> equal(steps, value, comparable(steps, item)))
        .reduce((left, right) -> or(steps, left, right))
        .orElseThrow();
  }

  private static LongColumn same(Steps steps, Column left, Column right) {
    LongColumn bothNull = steps.apply(Logic::and, isNull(steps, left), isNull(steps, right));
    return steps.apply(Logic::coalesce, equal(steps, left, right), bothNull);
  }

  private static LongColumn equal(Steps steps, Column left, Column right) {
    return left instanceof BytesColumn text
        ? steps.compute((count, into) -> Logic.sameBytes(text, (BytesColumn) right, count, into))
        : steps.apply(Logic::equal, (LongColumn) left, (LongColumn) right);
  }

  private static LongColumn less(Steps steps, Expression left, Expression right) {
    return steps.apply(
        Logic::less, (LongColumn) comparable(steps, left), (LongColumn) comparable(steps, right));
  }

  private static Column comparable(Steps steps, Expression node) {
    Column value = steps.value(node);
    return value instanceof LongColumn number ? rank(steps, number, node.dataType()) : value;
  }

  /** Longs that compare as the values do. */
  static LongColumn rank(Steps steps, LongColumn values, DataType type) {
    Storage storage = Storage.of(type);
    LongColumn widened = storage == Storage.FLOAT ? steps.apply(Doubles::ofFloats, values) : values;
    return storage.isFloating() ? steps.apply(Doubles::rank, widened) : values;
  }

  private static LongColumn isNull(Steps steps, Column value) {
    return steps.compute((count, into) -> Logic.isNull(value, count, into));
  }

  private static LongColumn or(Steps steps, LongColumn left, LongColumn right) {
    return not(steps, steps.apply(Logic::and, not(steps, left), not(steps, right)));
  }

  private static LongColumn not(Steps steps, LongColumn truths) {
    return steps.apply(Logic::not, truths);
  }
}
