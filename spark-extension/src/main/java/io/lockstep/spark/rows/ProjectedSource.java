package io.lockstep.spark.rows;

import io.lockstep.spark.columns.Batch;
import io.lockstep.spark.columns.BatchSource;
import io.lockstep.spark.columns.Column;
import io.lockstep.spark.columns.ForwardingSource;
import io.lockstep.spark.columns.Limits;
import java.util.ArrayList;
import java.util.List;
import org.apache.spark.sql.catalyst.expressions.BoundReference;
import org.apache.spark.sql.catalyst.expressions.Expression;
import org.apache.spark.sql.types.DataType;
import org.jspecify.annotations.Nullable;

/** Picks, reorders and computes columns. */
public final class ProjectedSource extends ForwardingSource {
  private final Limits limits;
  private final Batch input;

  /** By output column: the input column that it copies, or -1 if it is computed. */
  private final int[] copied;

  private final Column[] computed;
  private final @Nullable RowProjection projection;
  private int row;

  private ProjectedSource(
      BatchSource source,
      List<DataType> types,
      List<Expression> bound,
      int partition,
      Limits limits) {
    super(source);
    this.limits = limits;
    this.input = new Batch(types);
    this.copied = new int[bound.size()];
    List<Expression> expressions = new ArrayList<>();
    for (int i = 0; i < copied.length; i++) {
      copied[i] = bound.get(i) instanceof BoundReference column ? column.ordinal() : -1;
      if (copied[i] < 0) {
        expressions.add(bound.get(i));
      }
    }
    this.computed = new Column[expressions.size()];
    this.projection = expressions.isEmpty() ? null : new RowProjection(expressions, partition);
  }

  /** The source itself if the expressions are just its columns. */
  public static BatchSource of(
      BatchSource source,
      List<DataType> types,
      List<Expression> bound,
      int partition,
      Limits limits) {
    boolean same = bound.size() == types.size();
    for (int i = 0; same && i < bound.size(); i++) {
      same = bound.get(i) instanceof BoundReference column && column.ordinal() == i;
    }
    return same ? source : new ProjectedSource(source, types, bound, partition, limits);
  }

  @Override
  public boolean read(Batch into) {
    if (row == input.size()) {
      input.clear();
      row = 0;
      if (!source.read(input)) {
        return false;
      }
    }
    int end = projection == null ? input.size() : compute(projection, into);
    for (int i = 0; i < copied.length; i++) {
      if (copied[i] >= 0) {
        into.column(i).append(input.column(copied[i]), row, end - row);
      }
    }
    row = end;
    return true;
  }

  /** Stops early if the computed values fill a batch, and returns the row that it stopped at. */
  private int compute(RowProjection expressions, Batch into) {
    for (int i = 0, next = 0; i < copied.length; i++) {
      if (copied[i] < 0) {
        computed[next++] = into.column(i);
      }
    }
    int end = row;
    for (long bytes = 0; end < input.size() && bytes < limits.batchBytes(); end++) {
      expressions.pointAt(input, end);
      bytes += expressions.appendTo(computed);
    }
    return end;
  }
}
