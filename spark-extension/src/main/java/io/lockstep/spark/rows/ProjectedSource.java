package io.lockstep.spark.rows;

import io.lockstep.spark.columns.Batch;
import io.lockstep.spark.columns.BatchSource;
import io.lockstep.spark.columns.Column;
import io.lockstep.spark.columns.ForwardingSource;
import io.lockstep.spark.columns.Limits;
import java.util.Arrays;
import java.util.List;
import java.util.function.UnaryOperator;
import java.util.stream.IntStream;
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
      int[] copied,
      @Nullable RowProjection projection,
      Limits limits) {
    super(source);
    this.limits = limits;
    this.input = new Batch(types);
    this.copied = copied;
    this.computed = new Column[(int) Arrays.stream(copied).filter(ordinal -> ordinal < 0).count()];
    this.projection = projection;
  }

  /**
   * Wraps sources of those types, which share its compiled code. It leaves them as they are if the
   * expressions are just their columns.
   */
  public static UnaryOperator<BatchSource> of(
      List<DataType> types, List<Expression> bound, int partition, Limits limits) {
    int[] copied =
        bound.stream()
            .mapToInt(each -> each instanceof BoundReference column ? column.ordinal() : -1)
            .toArray();
    if (Arrays.equals(copied, IntStream.range(0, types.size()).toArray())) {
      return UnaryOperator.identity();
    }
    List<Expression> others =
        bound.stream().filter(each -> !(each instanceof BoundReference)).toList();
    RowProjection projection = others.isEmpty() ? null : new RowProjection(others, partition);
    return source -> new ProjectedSource(source, types, copied, projection, limits);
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
