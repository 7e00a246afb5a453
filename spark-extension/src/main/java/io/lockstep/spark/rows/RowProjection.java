package io.lockstep.spark.rows;

import io.lockstep.spark.columns.Column;
import io.lockstep.spark.shim.Scala;
import java.util.List;
import org.apache.spark.sql.catalyst.expressions.Expression;
import org.apache.spark.sql.catalyst.expressions.UnsafeProjection;
import org.apache.spark.sql.catalyst.expressions.UnsafeRow;

/** Computes columns, a row at a time. */
public final class RowProjection extends Evaluator {
  private final UnsafeProjection projection;

  public RowProjection(List<Expression> bound, int partition) {
    super(bound);
    projection = UnsafeProjection.create(Scala.seq(expressions));
    projection.initialize(partition);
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
    return projection.apply(input());
  }
}
