package io.lockstep.spark.totals;

import io.lockstep.spark.columns.Batch;
import io.lockstep.spark.columns.Column;
import io.lockstep.spark.rows.Expressions;
import io.lockstep.spark.rows.RowProjection;
import java.util.ArrayList;
import java.util.List;
import org.apache.spark.sql.catalyst.expressions.Attribute;
import org.apache.spark.sql.catalyst.expressions.Expression;
import org.apache.spark.sql.catalyst.expressions.Literal;
import org.apache.spark.sql.catalyst.expressions.aggregate.AggregateFunction;
import org.apache.spark.sql.types.DataType;
import org.apache.spark.sql.vectorized.ColumnarBatch;
import org.jspecify.annotations.Nullable;
import scala.collection.Iterator;

/**
 * Turns a partition's batches into a row for each group: its key, then the buffers of simple
 * functions. With no key, the partition is one group, even if it is empty.
 */
public final class Aggregation {
  private record Field(Total total, Expression input, Column output) {}

  private final Iterator<ColumnarBatch> batches;
  private final @Nullable GroupEnds groups;
  private final List<Field> fields = new ArrayList<>();
  private final Batch output;

  /** The columns of the latest batch, and then those that are computed from it. */
  private final Column[] inputs;

  private final Column[] computed;
  private final @Nullable RowProjection projection;
  private boolean ended;

  /** Rows with one key must be neighbours, and the batches must be Lockstep's own. */
  public Aggregation(
      List<Expression> key,
      List<AggregateFunction> functions,
      List<Attribute> input,
      List<DataType> outputTypes,
      Iterator<ColumnarBatch> batches,
      int partition) {
    this.batches = batches;
    this.groups = key.isEmpty() ? null : new GroupEnds(Expressions.bind(key, input));
    this.output = new Batch(outputTypes);
    List<Expression> arguments =
        Expressions.bind(functions.stream().map(Totals::input).toList(), input);
    List<Expression> others = new ArrayList<>();
    for (int i = 0; i < functions.size(); i++) {
      Expression argument = arguments.get(i);
      Expression column =
          Expressions.isColumn(argument) || Totals.countsRows(functions.get(i))
              ? argument
              : Expressions.reference(
                  input.size() + Expressions.indexOrAdd(others, argument), argument.dataType());
      for (Total total : Totals.of(functions.get(i))) {
        fields.add(new Field(total, column, output.column(key.size() + fields.size())));
      }
    }
    this.projection = others.isEmpty() ? null : new RowProjection(others, partition);
    this.computed = new Batch(Expressions.types(others)).columns();
    this.inputs = new Column[input.size() + computed.length];
    System.arraycopy(computed, 0, inputs, input.size(), computed.length);
  }

  public Column[] columns() {
    return output.columns();
  }

  /** Moves to the next groups and returns their number, or 0 at the end. */
  public int next() {
    output.clear();
    while (output.size() == 0 && !ended) {
      ended = !batches.hasNext();
      if (!ended) {
        add(batches.next());
      } else if (groups == null || groups.closeLast(output)) {
        fields.forEach(field -> field.total.finish(field.output));
      }
    }
    return output.size();
  }

  public long retainedBytes() {
    return output.retainedBytes()
        + Batch.retainedBytes(computed)
        + (groups == null ? 0 : groups.retainedBytes());
  }

  private void add(ColumnarBatch batch) {
    int rows = batch.numRows();
    for (int i = 0; i < batch.numCols(); i++) {
      inputs[i] = (Column) batch.column(i);
    }
    if (projection != null) {
      compute(projection, rows);
    }
    int closed = groups == null ? 0 : groups.split(inputs, rows, output);
    for (Field field : fields) {
      // A count of rows looks at no column, so any will do.
      Column input =
          field.input instanceof Literal ? field.output : Expressions.column(field.input, inputs);
      int from = 0;
      if (groups != null && closed > 0) {
        field.total.closeGroups(input, groups.ends(), closed, field.output);
        from = groups.ends()[closed - 1];
      }
      field.total.add(input, from, rows);
    }
  }

  private void compute(RowProjection expressions, int rows) {
    for (Column column : computed) {
      column.clear();
    }
    expressions.appendRows(inputs, 0, rows, Long.MAX_VALUE, computed);
  }
}
