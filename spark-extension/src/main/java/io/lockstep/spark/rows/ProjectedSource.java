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

  /** By output column: the part of the input that it copies, or null if it is computed. */
  private final @Nullable Column[] copied;

  private final Column[] computed;
  private final @Nullable RowProjection projection;
  private int row;

  private ProjectedSource(
      BatchSource source,
      List<DataType> types,
      List<Expression> bound,
      @Nullable RowProjection projection,
      Limits limits) {
    super(source);
    this.limits = limits;
    this.input = new Batch(types);
    this.copied = new Column[bound.size()];
    Arrays.setAll(
        copied,
        i ->
            Expressions.isColumn(bound.get(i))
                ? Expressions.column(bound.get(i), input.columns())
                : null);
    this.computed = new Column[projection == null ? 0 : projection.expressions.size()];
    this.projection = projection;
  }

  /**
   * Wraps sources of those types, which share its compiled code. It leaves them as they are if the
   * expressions are just their columns.
   */
  public static UnaryOperator<BatchSource> of(
      List<DataType> types, List<Expression> bound, int partition, Limits limits) {
    int[] ordinals =
        bound.stream()
            .mapToInt(each -> each instanceof BoundReference column ? column.ordinal() : -1)
            .toArray();
    if (Arrays.equals(ordinals, IntStream.range(0, types.size()).toArray())) {
      return UnaryOperator.identity();
    }
    List<Expression> others = bound.stream().filter(each -> !Expressions.isColumn(each)).toList();
    RowProjection projection = others.isEmpty() ? null : new RowProjection(others, partition);
    return source -> new ProjectedSource(source, types, bound, projection, limits);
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
      Column column = copied[i];
      if (column != null) {
        into.column(i).append(column, row, end - row);
      }
    }
    row = end;
    return true;
  }

  /** Stops early if the computed values fill a batch, and returns the row that it stopped at. */
  private int compute(RowProjection expressions, Batch into) {
    for (int i = 0, next = 0; i < copied.length; i++) {
      if (copied[i] == null) {
        computed[next++] = into.column(i);
      }
    }
    return expressions.appendRows(
        input.columns(), row, input.size(), limits.batchBytes(), computed);
  }
}
