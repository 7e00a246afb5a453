package io.lockstep.spark.rows;

import io.lockstep.spark.columns.Column;
import io.lockstep.spark.formula.Formula;
import io.lockstep.spark.shim.Scala;
import java.util.List;
import org.apache.spark.sql.catalyst.expressions.Expression;
import org.apache.spark.sql.catalyst.expressions.UnsafeProjection;
import org.apache.spark.sql.catalyst.expressions.UnsafeRow;
import org.jspecify.annotations.Nullable;

/** Computes columns. */
public final class RowProjection extends Evaluator {
  private final int partition;

  /** Compiled when first needed, which a formula may spare. */
  private @Nullable UnsafeProjection projection;

  public RowProjection(List<Expression> bound, int partition) {
    super(bound);
    this.partition = partition;
  }

  /**
   * Appends the values for a range of the rows of the columns that the expressions were bound to.
   * It stops early once they take that many bytes, and returns the row that it stopped at.
   */
  public int appendRows(Column[] input, int from, int to, long mostBytes, Column[] columns) {
    int row = from;
    while (formula != null
        && row < to
        && tryToAppend(formula, input, row, Math.min(Formula.STEP_ROWS, to - row), columns)) {
      row = Math.min(row + Formula.STEP_ROWS, to);
    }
    pointInto(input);
    for (long bytes = 0; row < to && bytes < mostBytes; row++) {
      moveTo(row);
      bytes += appendTo(columns);
    }
    return row;
  }

  private boolean tryToAppend(
      Formula simple, Column[] input, int from, int count, Column[] columns) {
    for (int field = 0; field < inputs().length; field++) {
      simple.input(field).clear();
      simple.input(field).append(input[inputs()[field]], from, count);
    }
    boolean computed = simple.tryToCompute(count);
    for (int i = 0; computed && i < columns.length; i++) {
      simple.appendResult(i, count, columns[i]);
    }
    return computed;
  }

  /** Appends each expression's value to its column, and returns about how many bytes that was. */
  public int appendTo(Column[] columns) {
    UnsafeRow result = values();
    for (int i = 0; i < columns.length; i++) {
      columns[i].append(result, i);
    }
    return result.getSizeInBytes();
  }

  /** The values for the current row, until the next are computed. */
  public UnsafeRow values() {
    if (projection == null) {
      projection = UnsafeProjection.create(Scala.seq(expressions));
      projection.initialize(partition);
    }
    return projection.apply(input());
  }
}
