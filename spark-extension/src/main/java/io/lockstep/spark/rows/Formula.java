package io.lockstep.spark.rows;

import io.lockstep.spark.columns.Arithmetic;
import io.lockstep.spark.columns.Column;
import io.lockstep.spark.columns.Columns;
import io.lockstep.spark.columns.LongColumn;
import io.lockstep.spark.columns.Storage;
import io.lockstep.spark.shim.Scala;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.stream.Stream;
import org.apache.spark.sql.catalyst.expressions.Add;
import org.apache.spark.sql.catalyst.expressions.And;
import org.apache.spark.sql.catalyst.expressions.Attribute;
import org.apache.spark.sql.catalyst.expressions.BinaryComparison;
import org.apache.spark.sql.catalyst.expressions.BoundReference;
import org.apache.spark.sql.catalyst.expressions.Cast;
import org.apache.spark.sql.catalyst.expressions.Coalesce;
import org.apache.spark.sql.catalyst.expressions.DateAdd;
import org.apache.spark.sql.catalyst.expressions.EqualTo;
import org.apache.spark.sql.catalyst.expressions.Expression;
import org.apache.spark.sql.catalyst.expressions.GenericInternalRow;
import org.apache.spark.sql.catalyst.expressions.GreaterThan;
import org.apache.spark.sql.catalyst.expressions.GreaterThanOrEqual;
import org.apache.spark.sql.catalyst.expressions.IsNotNull;
import org.apache.spark.sql.catalyst.expressions.IsNull;
import org.apache.spark.sql.catalyst.expressions.LessThan;
import org.apache.spark.sql.catalyst.expressions.LessThanOrEqual;
import org.apache.spark.sql.catalyst.expressions.Literal;
import org.apache.spark.sql.catalyst.expressions.Multiply;
import org.apache.spark.sql.catalyst.expressions.Not;
import org.apache.spark.sql.catalyst.expressions.Or;
import org.apache.spark.sql.catalyst.expressions.Subtract;
import org.apache.spark.sql.types.AtomicType;
import org.apache.spark.sql.types.BooleanType;
import org.apache.spark.sql.types.DataType;
import org.apache.spark.sql.types.DataTypes;
import org.apache.spark.sql.types.Decimal;
import org.apache.spark.sql.types.DecimalType;
import org.apache.spark.sql.types.DoubleType;
import org.apache.spark.sql.types.IntegralType;

/**
 * Expressions that are computed a column at a time: comparisons of numbers, logic, and arithmetic
 * on whole numbers. None can fail but by overflowing. A formula then gives up, and leaves it to
 * Spark's own code to wrap around, give NULL or raise its error.
 */
public final class Formula {
  /** Computes that many rows, and returns false on an overflow. */
  private interface Step {
    boolean run(int count);
  }

  private interface Unary {
    void apply(LongColumn input, int count, LongColumn into);
  }

  private interface Binary {
    void apply(LongColumn left, LongColumn right, int count, LongColumn into);
  }

  private interface Checked {
    boolean apply(LongColumn left, LongColumn right, int count, LongColumn into);
  }

  /** Bounds the columns of a formula, which Spark does not account for. */
  private static final int MOST_NODES = 64;

  /** The most rows of one computation, so that its columns stay in the cache. */
  static final int STEP_ROWS = 1024;

  private static final Set<Class<?>> COMPARISONS =
      Set.of(
          EqualTo.class,
          LessThan.class,
          LessThanOrEqual.class,
          GreaterThan.class,
          GreaterThanOrEqual.class);

  private final LongColumn[] inputs;
  private final List<Step> steps = new ArrayList<>();
  private final List<LongColumn> results;

  /** The expressions must be {@link #canCompute computable}, and bound to that many inputs. */
  Formula(List<Expression> expressions, int inputCount) {
    inputs = Stream.generate(Formula::newColumn).limit(inputCount).toArray(LongColumn[]::new);
    results = expressions.stream().map(this::compile).toList();
  }

  public static boolean canCompute(List<Expression> expressions) {
    List<Expression> nodes = new ArrayList<>(expressions);
    for (int i = 0; i < nodes.size(); i++) {
      if (i == MOST_NODES || !isKnown(nodes.get(i))) {
        return false;
      }
      nodes.addAll(Scala.list(nodes.get(i).children()));
    }
    return true;
  }

  private static boolean isKnown(Expression node) {
    DataType type = node.dataType();
    if (node instanceof BoundReference || node instanceof Attribute) {
      return isNumber(type);
    }
    if (node instanceof Literal literal) {
      return isNumber(type)
          && !(literal.value() instanceof Decimal decimal
              && decimal.scale() != ((DecimalType) type).scale());
    }
    if (node instanceof Cast cast) {
      DataType from = cast.child().dataType();
      return from instanceof IntegralType
          && type instanceof IntegralType
          && from.defaultSize() <= type.defaultSize();
    }
    if (node instanceof Add || node instanceof Subtract || node instanceof Multiply) {
      return type instanceof IntegralType;
    }
    if (node instanceof BinaryComparison comparison) {
      return COMPARISONS.contains(node.getClass())
          && comparison.left().dataType().equals(comparison.right().dataType());
    }
    return node instanceof DateAdd
        || node instanceof And
        || node instanceof Or
        || node instanceof Not
        || node instanceof IsNull
        || node instanceof IsNotNull
        || (node instanceof Coalesce
            && node.children().forall(child -> child.dataType().equals(type)));
  }

  private static boolean isNumber(DataType type) {
    return type instanceof AtomicType
        && Storage.find(type)
            .filter(held -> held.ordersAsLong() || held == Storage.DOUBLE)
            .isPresent();
  }

  /** What the caller fills before each computation. */
  LongColumn input(int ordinal) {
    return inputs[ordinal];
  }

  /** It may have more rows than were computed. */
  LongColumn result(int expression) {
    return results.get(expression);
  }

  boolean tryToCompute(int count) {
    for (LongColumn input : inputs) {
      Arithmetic.clearUnderNulls(input);
    }
    for (Step step : steps) {
      if (!step.run(count)) {
        return false;
      }
    }
    return true;
  }

  private LongColumn compile(Expression node) {
    if (node instanceof BoundReference input) {
      return inputs[input.ordinal()];
    }
    if (node instanceof Literal literal) {
      return constant(literal);
    }
    List<LongColumn> operands =
        Scala.<Expression>list(node.children()).stream().map(this::compile).toList();
    LongColumn first = operands.get(0);
    LongColumn last = operands.get(operands.size() - 1);
    if (node instanceof BinaryComparison comparison) {
      return comparison.left().dataType() instanceof DoubleType
          ? compare(
              node, apply(Arithmetic::rankDoubles, first), apply(Arithmetic::rankDoubles, last))
          : compare(node, first, last);
    }
    if (node instanceof Coalesce) {
      return operands.stream()
          .reduce((left, right) -> apply(Arithmetic::coalesce, left, right))
          .orElseThrow();
    }
    if (node instanceof Cast) {
      return first;
    }
    return node.dataType() instanceof BooleanType
        ? logic(node, first, last)
        : arithmetic(node, first, last);
  }

  private LongColumn constant(Literal literal) {
    Column one = Columns.create(literal.dataType());
    one.append(new GenericInternalRow(new Object[] {literal.value()}), 0);
    LongColumn column = newColumn();
    steps.add(count -> {
      while (column.size() < count) {
        column.append(one, 0, 1);
      }
      return true;
    });
    return column;
  }

  private LongColumn compare(Expression node, LongColumn left, LongColumn right) {
    if (node instanceof EqualTo) {
      return apply(Arithmetic::equal, left, right);
    }
    LongColumn less =
        node instanceof LessThan || node instanceof GreaterThanOrEqual
            ? apply(Arithmetic::less, left, right)
            : apply(Arithmetic::less, right, left);
    return node instanceof LessThan || node instanceof GreaterThan ? less : not(less);
  }

  private LongColumn logic(Expression node, LongColumn left, LongColumn right) {
    if (node instanceof And) {
      return apply(Arithmetic::and, left, right);
    }
    if (node instanceof Or) {
      return not(apply(Arithmetic::and, not(left), not(right)));
    }
    LongColumn truths = node instanceof Not ? left : apply(Arithmetic::isNull, left);
    return node instanceof IsNull ? truths : not(truths);
  }

  private LongColumn arithmetic(Expression node, LongColumn left, LongColumn right) {
    Checked operation =
        node instanceof Multiply
            ? Arithmetic::multiply
            : node instanceof Subtract ? Arithmetic::subtract : Arithmetic::add;
    int bits = node.dataType().defaultSize() * Byte.SIZE;
    LongColumn out = newColumn();
    steps.add(count ->
        operation.apply(left, right, count, out)
            && (bits == Long.SIZE || Arithmetic.fits(out, count, bits)));
    return out;
  }

  private LongColumn not(LongColumn truths) {
    return apply(Arithmetic::not, truths);
  }

  private LongColumn apply(Unary operation, LongColumn input) {
    return apply((left, right, count, into) -> operation.apply(left, count, into), input, input);
  }

  private LongColumn apply(Binary operation, LongColumn left, LongColumn right) {
    LongColumn out = newColumn();
    steps.add(count -> {
      operation.apply(left, right, count, out);
      return true;
    });
    return out;
  }

  private static LongColumn newColumn() {
    return (LongColumn) Columns.create(DataTypes.LongType);
  }
}
