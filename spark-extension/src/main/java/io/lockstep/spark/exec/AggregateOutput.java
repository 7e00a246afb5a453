package io.lockstep.spark.exec;

import io.lockstep.spark.columns.Limits;
import io.lockstep.spark.columns.Workspace;
import io.lockstep.spark.shim.Rdds;
import io.lockstep.spark.totals.Aggregation;
import java.util.List;
import java.util.Map;
import org.apache.spark.TaskContext;
import org.apache.spark.sql.catalyst.expressions.Attribute;
import org.apache.spark.sql.catalyst.expressions.Expression;
import org.apache.spark.sql.catalyst.expressions.aggregate.AggregateFunction;
import org.apache.spark.sql.execution.metric.SQLMetric;
import org.apache.spark.sql.types.DataType;
import org.apache.spark.sql.vectorized.ColumnarBatch;
import org.jspecify.annotations.Nullable;
import scala.collection.Iterator;

/** An aggregate's partition. */
final class AggregateOutput extends NodeOutput {
  /** Starts each task. */
  record Opener(
      List<Expression> key,
      List<AggregateFunction> functions,
      List<Attribute> input,
      List<DataType> output,
      Limits limits,
      Map<String, SQLMetric> metrics)
      implements Rdds.PartitionFunction<ColumnarBatch, ColumnarBatch> {
    @Override
    public Iterator<ColumnarBatch> apply(
        TaskContext task, int partition, Iterator<ColumnarBatch> batches) {
      return new AggregateOutput(
          new Aggregation(key, functions, input, output, batches, partition),
          new Workspace(task, limits),
          metrics);
    }
  }

  private final Workspace.Holding holding;
  private @Nullable Aggregation groups;

  private AggregateOutput(Aggregation groups, Workspace workspace, Map<String, SQLMetric> metrics) {
    super(workspace, metrics);
    this.groups = groups;
    this.holding = workspace.newHolding();
    setColumns(groups.columns());
  }

  @Override
  int fill() {
    if (groups == null) {
      return 0;
    }
    int count = groups.next();
    holding.update(groups.retainedBytes());
    return count;
  }

  @Override
  void release() {
    groups = null;
  }
}
