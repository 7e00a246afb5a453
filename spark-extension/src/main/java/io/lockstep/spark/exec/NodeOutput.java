package io.lockstep.spark.exec;

import io.lockstep.kernels.keys.Apart;
import io.lockstep.spark.columns.Workspace;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.NoSuchElementException;
import java.util.Objects;
import org.apache.spark.SparkContext;
import org.apache.spark.sql.execution.metric.SQLMetric;
import org.apache.spark.sql.execution.metric.SQLMetrics;
import org.apache.spark.sql.vectorized.ColumnVector;
import org.apache.spark.sql.vectorized.ColumnarBatch;
import org.apache.spark.util.TaskCompletionListener;
import scala.collection.AbstractIterator;

/** A node's batches in one partition. It frees all at their end, or else at the task's. */
abstract class NodeOutput extends AbstractIterator<ColumnarBatch> implements AutoCloseable {
  static final String OUTPUT_ROWS = "numOutputRows";
  private static final String SPILL_SIZE = "spillSize";
  private static final String PEAK_MEMORY = "peakMemory";

  final Workspace workspace;
  private final Map<String, SQLMetric> metrics;
  private ColumnarBatch batch = new ColumnarBatch(new ColumnVector[0]);
  private boolean ready;
  private boolean closed;

  NodeOutput(Workspace workspace, Map<String, SQLMetric> metrics) {
    this.workspace = workspace;
    this.metrics = metrics;
    workspace.task().addTaskCompletionListener((TaskCompletionListener) task -> close());
  }

  /** The metrics that every node has, in a map to which it may add its own. */
  static Map<String, SQLMetric> commonMetrics(SparkContext context) {
    Map<String, SQLMetric> metrics = new LinkedHashMap<>();
    metrics.put(OUTPUT_ROWS, SQLMetrics.createMetric(context, "number of output rows"));
    metrics.put(SPILL_SIZE, SQLMetrics.createSizeMetric(context, "spill size", -1));
    metrics.put(PEAK_MEMORY, SQLMetrics.createSizeMetric(context, "peak memory", -1));
    return metrics;
  }

  /** Fills the columns with the next rows, and returns how many: 0 at the end. */
  abstract int fill();

  /** Lets go of files and buffers, which the task's listener would otherwise keep alive. */
  abstract void release();

  final void setColumns(ColumnVector[] columns) {
    batch = new ColumnarBatch(columns);
  }

  final SQLMetric metric(String name) {
    return Objects.requireNonNull(metrics.get(name), name);
  }

  @Override
  public final boolean hasNext() {
    if (!ready && !closed) {
      int rows = Apart.get(this::fill);
      batch.setNumRows(rows);
      ready = rows > 0;
      if (!ready) {
        close();
      }
    }
    return ready;
  }

  @Override
  public final ColumnarBatch next() {
    if (!hasNext()) {
      throw new NoSuchElementException();
    }
    ready = false;
    metric(OUTPUT_ROWS).add(batch.numRows());
    return batch;
  }

  @Override
  public final void close() {
    if (closed) {
      return;
    }
    closed = true;
    setColumns(new ColumnVector[0]);
    try (workspace) {
      release();
    }
    metric(SPILL_SIZE).add(workspace.spilledBytes());
    metric(PEAK_MEMORY).add(workspace.peakBytes());
    workspace.task().taskMetrics().incPeakExecutionMemory(workspace.peakBytes());
  }
}
