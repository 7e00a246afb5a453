package io.lockstep.spark.rows;

import io.lockstep.kernels.keys.Apart;
import io.lockstep.kernels.keys.Buffers;
import io.lockstep.spark.columns.Batch;
import io.lockstep.spark.columns.BatchSource;
import io.lockstep.spark.columns.Column;
import io.lockstep.spark.columns.ForwardingSource;
import io.lockstep.spark.columns.Workspace;
import java.util.ArrayList;
import java.util.List;
import org.apache.spark.sql.catalyst.expressions.BoundReference;
import org.apache.spark.sql.catalyst.expressions.Expression;
import org.apache.spark.sql.catalyst.expressions.IsNotNull;
import org.apache.spark.sql.types.DataType;

/**
 * Filters sources in place. The NULL checks that Spark infers for joins run first and on whole
 * columns, so a batch that has no NULLs and no other filter is not touched.
 */
public final class BatchFilter {
  private final int[] notNull;
  private final List<FilterStep> steps;
  private final Batch survivors;
  private final Workspace workspace;
  private int[] rows = new int[0];

  public BatchFilter(
      List<Expression> conjuncts, List<DataType> types, int partition, Workspace workspace) {
    List<Integer> checked = new ArrayList<>();
    List<Expression> others = new ArrayList<>();
    for (Expression conjunct : conjuncts) {
      if (conjunct instanceof IsNotNull check && check.child() instanceof BoundReference column) {
        checked.add(column.ordinal());
      } else {
        others.add(conjunct);
      }
    }
    this.notNull = checked.stream().mapToInt(ordinal -> ordinal).toArray();
    this.steps = FilterStep.of(others, partition);
    this.survivors = new Batch(types);
    this.workspace = workspace;
  }

  /** Sources that are wrapped share this filter's compiled code and buffers. */
  public BatchSource apply(BatchSource source) {
    return new ForwardingSource(source) {
      @Override
      public boolean read(Batch into) {
        int from = into.size();
        while (into.size() == from && Apart.get(() -> source.read(into))) {
          workspace.checkpoint();
          filter(into, from);
        }
        return into.size() > from;
      }
    };
  }

  private void filter(Batch batch, int from) {
    boolean untouched = steps.isEmpty();
    for (int ordinal : notNull) {
      untouched &= !batch.column(ordinal).mayHaveNulls();
    }
    int count = untouched ? batch.size() - from : select(batch, from);
    if (count == batch.size() - from) {
      return;
    }
    survivors.clear();
    // The batch may be wider than this source.
    for (int ordinal = 0; ordinal < survivors.columns().length; ordinal++) {
      survivors.column(ordinal).append(batch.column(ordinal), rows, 0, count);
      batch.column(ordinal).truncate(from);
    }
    survivors.copyTo(batch, 0, count);
  }

  private int select(Batch batch, int from) {
    int count = batch.size() - from;
    rows = Buffers.atLeast(rows, count);
    for (int i = 0; i < count; i++) {
      rows[i] = from + i;
    }
    for (int ordinal : notNull) {
      Column column = batch.column(ordinal);
      count = column.mayHaveNulls() ? keepNotNull(column, count) : count;
    }
    for (FilterStep step : steps) {
      count = step.keepPassing(batch, rows, count);
    }
    return count;
  }

  private int keepNotNull(Column column, int count) {
    int kept = 0;
    for (int i = 0; i < count; i++) {
      rows[kept] = rows[i];
      kept += column.isNullAt(rows[i]) ? 0 : 1;
    }
    return kept;
  }
}
