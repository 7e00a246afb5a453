package io.lockstep.spark.formula;

import io.lockstep.spark.columns.Arithmetic;
import io.lockstep.spark.columns.BytesColumn;
import io.lockstep.spark.columns.Column;
import io.lockstep.spark.columns.Columns;
import io.lockstep.spark.columns.Logic;
import io.lockstep.spark.columns.LongColumn;
import io.lockstep.spark.columns.Storage;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.IntPredicate;
import java.util.function.Supplier;
import org.apache.spark.sql.catalyst.expressions.BoundReference;
import org.apache.spark.sql.catalyst.expressions.Expression;
import org.apache.spark.sql.catalyst.expressions.GenericInternalRow;
import org.apache.spark.sql.catalyst.expressions.Literal;
import org.apache.spark.sql.types.DataTypes;
import org.apache.spark.sql.types.Decimal;
import org.jspecify.annotations.Nullable;

/** The operations of a formula in order, each with a column for its result. */
final class Steps {
  interface Unary {
    void apply(LongColumn input, int count, LongColumn into);
  }

  interface Binary {
    void apply(LongColumn left, LongColumn right, int count, LongColumn into);
  }

  interface Operation {
    void run(int count, LongColumn into);
  }

  /** Computes that many rows, or returns false to give up. */
  interface Attempt {
    boolean run(int count, LongColumn into);
  }

  /** The rows in which a condition is true, or the others. */
  private record Branch(LongColumn condition, boolean taken) {}

  private final List<Column> inputs;
  private final List<IntPredicate> steps = new ArrayList<>();

  /** Those around the node that is being added. */
  private final List<Branch> branches = new ArrayList<>();

  /** By input: the wide decimals as longs. */
  private final Map<Integer, LongColumn> narrowed = new HashMap<>();

  private @Nullable LongColumn nulls;

  Steps(List<Column> inputs) {
    this.inputs = inputs;
  }

  boolean tryToRun(int count) {
    for (IntPredicate step : steps) {
      if (!step.test(count)) {
        return false;
      }
    }
    return true;
  }

  LongColumn number(Expression node) {
    return (LongColumn) value(node);
  }

  /** Text as bytes, and anything else as longs. */
  Column value(Expression node) {
    if (node instanceof Literal literal) {
      return constant(literal);
    }
    if (!(node instanceof BoundReference reference)) {
      return Recipe.of(node).orElseThrow().addTo(this);
    }
    return Storage.of(node.dataType()) == Storage.WIDE_DECIMAL
        ? narrowed.computeIfAbsent(reference.ordinal(), this::narrow)
        : inputs.get(reference.ordinal());
  }

  private LongColumn narrow(int input) {
    BytesColumn wide = (BytesColumn) inputs.get(input);
    return attempt((count, into) -> Arithmetic.narrow(wide, count, into));
  }

  LongColumn constant(long value) {
    return number(new Literal(value, DataTypes.LongType));
  }

  LongColumn nulls() {
    nulls = nulls == null ? number(new Literal(null, DataTypes.LongType)) : nulls;
    return nulls;
  }

  private Column constant(Literal literal) {
    if (literal.value() instanceof Decimal decimal) {
      return constant(decimal.toUnscaledLong());
    }
    boolean text = Values.isText(literal.dataType());
    if (literal.value() == null && !text && !literal.dataType().equals(DataTypes.LongType)) {
      return nulls();
    }
    Column one = Columns.create(literal.dataType());
    one.append(new GenericInternalRow(new Object[] {literal.value()}), 0);
    if (text) {
      ((BytesColumn) one).freeze();
    }
    Column column = Columns.create(literal.dataType());
    require(count -> {
      while (column.size() < count) {
        column.append(one, 0, 1);
      }
      return true;
    });
    return column;
  }

  /** Gives up unless the test holds for that many rows. */
  void require(IntPredicate test) {
    steps.add(test);
  }

  /** Gives up if this is true in a row that the branches around it take. */
  void forbid(LongColumn truths) {
    LongColumn left = truths;
    for (Branch branch : branches) {
      left =
          branch.taken
              ? choose(branch.condition, left, nulls())
              : choose(branch.condition, nulls(), left);
    }
    LongColumn reached = left;
    require(count -> Logic.noneIsTrue(reached, count));
  }

  /** Adds two branches, both of which are computed for every row, and the choice between them. */
  LongColumn branch(LongColumn condition, Supplier<LongColumn> then, Supplier<LongColumn> other) {
    return choose(
        condition,
        within(new Branch(condition, true), then),
        within(new Branch(condition, false), other));
  }

  private LongColumn within(Branch branch, Supplier<LongColumn> value) {
    branches.add(branch);
    LongColumn result = value.get();
    branches.remove(branches.size() - 1);
    return result;
  }

  LongColumn choose(LongColumn condition, LongColumn then, LongColumn other) {
    return compute((count, into) -> Logic.choose(condition, then, other, count, into));
  }

  LongColumn apply(Unary operation, LongColumn input) {
    return compute((count, into) -> operation.apply(input, count, into));
  }

  LongColumn apply(Binary operation, LongColumn left, LongColumn right) {
    return compute((count, into) -> operation.apply(left, right, count, into));
  }

  LongColumn compute(Operation operation) {
    return attempt((count, into) -> {
      operation.run(count, into);
      return true;
    });
  }

  LongColumn attempt(Attempt step) {
    LongColumn out = (LongColumn) Columns.create(DataTypes.LongType);
    require(count -> step.run(count, out));
    return out;
  }
}
