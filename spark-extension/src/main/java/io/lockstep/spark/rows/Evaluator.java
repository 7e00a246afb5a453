package io.lockstep.spark.rows;

import io.lockstep.spark.columns.Column;
import io.lockstep.spark.columns.Storage;
import io.lockstep.spark.formula.Formula;
import io.lockstep.spark.shim.Scala;
import java.util.ArrayList;
import java.util.List;
import org.apache.spark.sql.catalyst.InternalRow;
import org.apache.spark.sql.catalyst.expressions.BoundReference;
import org.apache.spark.sql.catalyst.expressions.Expression;
import org.apache.spark.sql.catalyst.expressions.UnsafeProjection;
import org.jspecify.annotations.Nullable;

/**
 * Runs bound expressions on a row that points into columns: as a {@link Formula} where that can be
 * done, and otherwise with Spark's own evaluation.
 */
public abstract class Evaluator {
  final List<Expression> expressions;
  private final int[] inputs;
  private final ColumnsRow row;

  /** Null unless the expressions are simple enough. */
  final @Nullable Formula formula;

  /**
   * Expressions get nested values as Spark's joins give them: its columnar ones lack some types.
   */
  private final @Nullable UnsafeProjection nestedToUnsafe;

  Evaluator(List<Expression> bound) {
    List<Expression> used = new ArrayList<>();
    expressions =
        bound.stream()
            .map(expression ->
                Expressions.replace(
                    expression,
                    BoundReference.class,
                    input ->
                        Expressions.reference(
                            Expressions.indexOrAdd(used, input), input.dataType())))
            .toList();
    inputs = used.stream().mapToInt(input -> ((BoundReference) input).ordinal()).toArray();
    row = new ColumnsRow(inputs.length);
    formula =
        Formula.canCompute(expressions) ? new Formula(expressions, Expressions.types(used)) : null;
    nestedToUnsafe =
        used.stream().anyMatch(input -> Storage.of(input.dataType()).isNested())
            ? UnsafeProjection.create(Scala.seq(Expressions.references(Expressions.types(used))))
            : null;
  }

  /** For each field of {@link #row}, the ordinal that the expressions were bound to. */
  public final int[] inputs() {
    return inputs;
  }

  /** The row that the caller points at the values, before each evaluation. */
  public final ColumnsRow row() {
    return row;
  }

  /** Points the row into the columns that the expressions were bound to. */
  public final void pointInto(Column[] columns) {
    for (int field = 0; field < inputs.length; field++) {
      row.point(field, columns[inputs[field]], null);
    }
  }

  public final void moveTo(int position) {
    row.moveTo(position, 0);
  }

  final InternalRow input() {
    return nestedToUnsafe == null ? row : nestedToUnsafe.apply(row);
  }
}
