package io.lockstep.spark.totals;

import io.lockstep.spark.columns.Batch;
import io.lockstep.spark.columns.Column;
import io.lockstep.spark.rows.Expressions;
import io.lockstep.spark.rows.RowProjection;
import java.util.ArrayList;
import java.util.List;
import org.apache.spark.sql.catalyst.expressions.Expression;
import org.jspecify.annotations.Nullable;

/** A column for each of some bound expressions: one of a batch's own, or one computed from it. */
final class Operands {
  private final List<Expression> bound;

  /** By expression: its column in {@link #computed}, or -1. */
  private final int[] places;

  private final Batch computed;
  private final @Nullable RowProjection projection;
  private final Column[] columns;

  Operands(List<Expression> bound, int partition) {
    List<Expression> others = new ArrayList<>();
    this.bound = bound;
    this.places =
        bound.stream()
            .mapToInt(
                each -> Expressions.isColumn(each) ? -1 : Expressions.indexOrAdd(others, each))
            .toArray();
    this.computed = new Batch(Expressions.types(others));
    this.projection = others.isEmpty() ? null : new RowProjection(others, partition);
    this.columns = new Column[bound.size()];
  }

  /** Valid until the next call. */
  Column[] of(Column[] batch, int rows) {
    if (projection != null) {
      computed.clear();
      projection.appendRows(batch, 0, rows, Long.MAX_VALUE, computed.columns());
    }
    for (int i = 0; i < columns.length; i++) {
      columns[i] =
          places[i] < 0 ? Expressions.column(bound.get(i), batch) : computed.column(places[i]);
    }
    return columns;
  }

  long retainedBytes() {
    return computed.retainedBytes();
  }
}
