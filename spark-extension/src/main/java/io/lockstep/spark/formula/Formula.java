package io.lockstep.spark.formula;

import io.lockstep.spark.columns.Arithmetic;
import io.lockstep.spark.columns.BytesColumn;
import io.lockstep.spark.columns.Column;
import io.lockstep.spark.columns.Columns;
import io.lockstep.spark.columns.Logic;
import io.lockstep.spark.columns.LongColumn;
import io.lockstep.spark.shim.Scala;
import java.util.ArrayList;
import java.util.List;
import org.apache.spark.sql.catalyst.expressions.Expression;
import org.apache.spark.sql.types.DataType;

/**
 * Expressions that are computed a column at a time. None can fail but by overflowing or by dividing
 * by zero. A formula then gives up, and leaves it to Spark's own code to wrap around, give NULL or
 * raise its error.
 */
public final class Formula {
  /** The most rows of one computation, so that its columns stay in the cache. */
  public static final int STEP_ROWS = 1024;

  /** Bounds the columns of a formula, which Spark does not account for. */
  private static final int MOST_NODES = 256;

  private final List<Column> inputs;
  private final Steps steps;
  private final List<LongColumn> results;

  /** The expressions must be {@link #canCompute computable}, and bound to inputs of those types. */
  public Formula(List<Expression> expressions, List<DataType> types) {
    inputs = types.stream().map(Columns::create).toList();
    steps = new Steps(inputs);
    results = expressions.stream().map(steps::number).toList();
  }

  public static boolean canCompute(List<Expression> expressions) {
    List<Expression> nodes = new ArrayList<>(expressions);
    for (int i = 0; i < nodes.size(); i++) {
      if (i == MOST_NODES || !isKnown(nodes.get(i))) {
        return false;
      }
      nodes.addAll(Scala.list(nodes.get(i).children()));
    }
    return expressions.stream().allMatch(result -> Values.isNumber(result.dataType()));
  }

  private static boolean isKnown(Expression node) {
    return Values.isLeaf(node) || Recipe.of(node).isPresent();
  }

  /** What the caller fills before each computation. */
  public Column input(int ordinal) {
    return inputs.get(ordinal);
  }

  /** Appends the first rows of an expression's result to a column of its type. */
  public void appendResult(int expression, int count, Column into) {
    if (into instanceof BytesColumn wide) {
      wide.appendUnscaled(results.get(expression), count);
    } else {
      into.append(results.get(expression), 0, count);
    }
  }

  /** Clears the flag of each of the first rows in which some expression is not true. */
  public void keepTrue(int count, int[] flags, int at) {
    for (LongColumn truths : results) {
      Logic.keepTrue(truths, count, flags, at);
    }
  }

  public boolean tryToCompute(int count) {
    for (Column input : inputs) {
      if (input instanceof LongColumn numbers) {
        Arithmetic.clearUnderNulls(numbers);
      }
    }
    return steps.tryToRun(count);
  }
}
