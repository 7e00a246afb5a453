package io.lockstep.spark.exec;

import io.lockstep.spark.columns.Batch;
import io.lockstep.spark.columns.BatchSource;
import io.lockstep.spark.columns.BlockStream;
import io.lockstep.spark.columns.KeyColumn;
import io.lockstep.spark.columns.Limits;
import io.lockstep.spark.columns.Workspace;
import io.lockstep.spark.rows.Shape;
import io.lockstep.spark.shim.Rdds;
import io.lockstep.spark.sort.Order;
import io.lockstep.spark.sort.SliceSortedSource;
import io.lockstep.spark.sort.SortedSource;
import io.lockstep.spark.totals.Aggregation;
import java.util.List;
import java.util.Map;
import java.util.NoSuchElementException;
import java.util.stream.IntStream;
import org.apache.spark.TaskContext;
import org.apache.spark.sql.execution.metric.SQLMetric;
import org.apache.spark.sql.vectorized.ColumnarBatch;
import org.jspecify.annotations.Nullable;
import scala.collection.AbstractIterator;
import scala.collection.Iterator;

/** An aggregate's partition. */
final class AggregateOutput extends NodeOutput implements BatchSource {
  /** Starts each task. */
  record Opener(Aggregation.Plan plan, Shape shape, Limits limits, Map<String, SQLMetric> metrics)
      implements Rdds.PartitionFunction<Object, ColumnarBatch> {
    @Override
    @SuppressWarnings("unchecked")
    public Iterator<ColumnarBatch> apply(TaskContext task, int partition, Iterator<Object> items) {
      Workspace workspace = new Workspace(task, limits);
      Iterator<?> batches =
          plan.step() == Aggregation.Step.MERGING ? inGroups(items, workspace) : items;
      return new AggregateOutput(
          new Aggregation(plan, (Iterator<ColumnarBatch>) batches, partition, workspace),
          batches,
          workspace,
          metrics);
    }

    private Iterator<ColumnarBatch> inGroups(Iterator<?> items, Workspace workspace) {
      List<KeyColumn> key = IntStream.range(0, plan.key().size()).mapToObj(KeyColumn::new).toList();
      Order order = new Order(shape.types(), key, workspace);
      BatchSource rows = shape.source(items, limits);
      return new SourceBatches(
          rows instanceof BlockStream blocks
              ? new SliceSortedSource(order, blocks)
              : new SortedSource(order, rows),
          new Batch(shape.types()));
    }
  }

  private static final class SourceBatches extends AbstractIterator<ColumnarBatch> {
    private final BatchSource source;
    private final Batch batch;
    private boolean ready;

    SourceBatches(BatchSource source, Batch batch) {
      this.source = source;
      this.batch = batch;
    }

    @Override
    public boolean hasNext() {
      if (!ready) {
        batch.clear();
        ready = source.read(batch);
      }
      return ready;
    }

    @Override
    public ColumnarBatch next() {
      if (!hasNext()) {
        throw new NoSuchElementException();
      }
      ready = false;
      return new ColumnarBatch(batch.columns(), batch.size());
    }
  }

  private @Nullable Iterator<?> input;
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
    } else if (input instanceof SourceBatches sorted) {
      sorted.source.close();
    }
    input = null;
  }
}
