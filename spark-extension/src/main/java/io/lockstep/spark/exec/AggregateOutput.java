package io.lockstep.spark.exec;

import io.lockstep.spark.columns.Batch;
import io.lockstep.spark.columns.BatchSource;
import io.lockstep.spark.columns.Limits;
import io.lockstep.spark.columns.Workspace;
import io.lockstep.spark.shim.Rdds;
import io.lockstep.spark.totals.Aggregation;
import java.util.Map;
import org.apache.spark.TaskContext;
import org.apache.spark.sql.execution.metric.SQLMetric;
import org.apache.spark.sql.vectorized.ColumnarBatch;
import org.jspecify.annotations.Nullable;
import scala.collection.Iterator;

/** An aggregate's partition. */
final class AggregateOutput extends NodeOutput implements BatchSource {
  /** Starts each task. */
  record Opener(Aggregation.Plan plan, Limits limits, Map<String, SQLMetric> metrics)
      implements Rdds.PartitionFunction<ColumnarBatch, ColumnarBatch> {
    @Override
    public Iterator<ColumnarBatch> apply(
        TaskContext task, int partition, Iterator<ColumnarBatch> batches) {
      Workspace workspace = new Workspace(task, limits);
      return new AggregateOutput(
          new Aggregation(plan, batches, partition, workspace), batches, workspace, metrics);
    }
  }

  private final Iterator<?> input;
  private @Nullable Aggregation groups;

  private AggregateOutput(
      Aggregation groups, Iterator<?> input, Workspace workspace, Map<String, SQLMetric> metrics) {
    super(workspace, metrics);
    this.input = input;
    this.groups = groups;
    setColumns(groups.columns());
  }

  @Override
  int fill() {
    return groups == null ? 0 : groups.next();
  }

  @Override
  public boolean read(Batch into) {
    if (!hasNext()) {
      return false;
    }
    ColumnarBatch rows = next();
    for (int i = 0; i < rows.numCols(); i++) {
      into.column(i).appendVector(rows.column(i), 0, rows.numRows());
    }
    return true;
  }

  @Override
  void release() {
    groups = null;
    // A join may stop early, in a task that has many more partitions to read.
    if (input instanceof NodeOutput output) {
      output.close();
    }
  }
}
