package io.lockstep.spark.exec;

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
final class AggregateOutput extends NodeOutput {
  /** Starts each task. */
  record Opener(Aggregation.Plan plan, Limits limits, Map<String, SQLMetric> metrics)
      implements Rdds.PartitionFunction<ColumnarBatch, ColumnarBatch> {
    @Override
    public Iterator<ColumnarBatch> apply(
        TaskContext task, int partition, Iterator<ColumnarBatch> batches) {
      Workspace workspace = new Workspace(task, limits);
      return new AggregateOutput(
          new Aggregation(plan, batches, partition, workspace), workspace, metrics);
    }
  }

  private @Nullable Aggregation groups;

  private AggregateOutput(Aggregation groups, Workspace workspace, Map<String, SQLMetric> metrics) {
    super(workspace, metrics);
    this.groups = groups;
    setColumns(groups.columns());
  }

  @Override
  int fill() {
    return groups == null ? 0 : groups.next();
  }

  @Override
  void release() {
    groups = null;
  }
}
