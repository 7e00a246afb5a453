package io.lockstep.spark.exec;

import io.lockstep.kernels.keys.Keys;
import io.lockstep.spark.columns.Batch;
import io.lockstep.spark.columns.BatchSource;
import io.lockstep.spark.columns.Limits;
import io.lockstep.spark.columns.Workspace;
import io.lockstep.spark.rows.RowSource;
import io.lockstep.spark.rows.VectorSource;
import io.lockstep.spark.shim.Scala;
import java.io.Serializable;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import org.apache.spark.Partition;
import org.apache.spark.SparkContext;
import org.apache.spark.TaskContext;
import org.apache.spark.rdd.RDD;
import org.apache.spark.rdd.ZippedPartitionsBaseRDD;
import org.apache.spark.rdd.ZippedPartitionsPartition;
import org.apache.spark.sql.catalyst.InternalRow;
import org.apache.spark.sql.catalyst.expressions.Expression;
import org.apache.spark.sql.execution.metric.SQLMetric;
import org.apache.spark.sql.types.DataType;
import org.apache.spark.sql.vectorized.ColumnarBatch;
import org.jspecify.annotations.Nullable;
import scala.collection.Iterator;
import scala.reflect.ClassTag;

/** Runs a chain over the same partition of each child. */
final class JoinRdd extends ZippedPartitionsBaseRDD<ColumnarBatch> {
  static final String LONGEST_RUN = "longestRun";
  private static final long serialVersionUID = 1;

  /** What a child's RDD holds: batches or rows, of these types. */
  record Shape(boolean columnar, List<DataType> types) implements Serializable {}

  private final List<Shape> shapes;
  private final Chain chain;
  private final List<Expression> expressions;
  private final Limits limits;
  private final Map<String, SQLMetric> metrics;

  JoinRdd(
      SparkContext context,
      List<RDD<?>> children,
      List<Shape> shapes,
      Chain chain,
      List<Expression> expressions,
      Limits limits,
      Map<String, SQLMetric> metrics) {
    super(context, Scala.seq(children), false, ClassTag.apply(ColumnarBatch.class));
    this.shapes = shapes;
    this.chain = chain;
    this.expressions = expressions;
    this.limits = limits;
    this.metrics = metrics;
  }

  static String laneRows(int child) {
    return "lane" + (child + 1) + "Rows";
  }

  @Override
  public Iterator<ColumnarBatch> compute(Partition partition, TaskContext task) {
    return new Output((ZippedPartitionsPartition) partition, new Workspace(task, limits));
  }

  private final class Output extends NodeOutput {
    private @Nullable ChainTask task;
    private @Nullable Gather gather;

    Output(ZippedPartitionsPartition partition, Workspace workspace) {
      super(workspace, metrics);
      List<ChainTask.Input> inputs = new ArrayList<>();
      for (int child = 0; child < shapes.size(); child++) {
        Iterator<?> items =
            rdds().apply(child).iterator(partition.partitions().apply(child), workspace.task());
        BatchSource source = new Counted(source(items, shapes.get(child)), metric(laneRows(child)));
        inputs.add(new ChainTask.Input(source, shapes.get(child).types()));
      }
      task = new ChainTask(expressions, inputs, partition.index(), workspace);
      gather = task.build(chain);
      setColumns(gather.columns());
    }

    @SuppressWarnings("unchecked")
    private BatchSource source(Iterator<?> items, Shape shape) {
      if (items instanceof ScanOutput scan) {
        return scan;
      }
      return shape.columnar()
          ? new VectorSource((Iterator<ColumnarBatch>) items, limits)
          : new RowSource((Iterator<InternalRow>) items, shape.types().size(), limits);
    }

    @Override
    int fill() {
      return gather == null ? 0 : gather.next();
    }

    @Override
    void release() {
      if (task != null) {
        metric(LONGEST_RUN).set((double) task.longestRun());
        task.close();
      }
      task = null;
      gather = null;
    }
  }

  private record Counted(BatchSource source, SQLMetric rows) implements BatchSource {
    @Override
    public boolean read(Batch into) {
      int before = into.size();
      boolean more = source.read(into);
      rows.add(into.size() - before);
      return more;
    }

    @Override
    public void skipBelow(Keys keys, int row) {
      source.skipBelow(keys, row);
    }

    @Override
    public void close() {
      source.close();
    }
  }
}
