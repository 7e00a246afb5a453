package io.lockstep.spark.exec;

import io.lockstep.spark.columns.Limits;
import io.lockstep.spark.columns.Workspace;
import io.lockstep.spark.join.Chain;
import io.lockstep.spark.join.ChainTask;
import io.lockstep.spark.join.JoinCounts;
import io.lockstep.spark.join.JoinedRows;
import io.lockstep.spark.rows.Shape;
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
import org.apache.spark.sql.catalyst.expressions.Expression;
import org.apache.spark.sql.execution.metric.SQLMetric;
import org.apache.spark.sql.vectorized.ColumnarBatch;
import org.jspecify.annotations.Nullable;
import scala.collection.Iterator;
import scala.reflect.ClassTag;

/** Runs a chain over the same partition of each child. */
final class JoinRdd extends ZippedPartitionsBaseRDD<ColumnarBatch> {
  static final String LONGEST_RUN = "longestRun";
  static final String BUILD_TIME = "buildTime";
  static final String BUILD_SIZE = "buildDataSize";
  private static final long serialVersionUID = 1;

  record Child(Shape shape, boolean sorted) implements Serializable {}

  private final List<Child> shapes;
  private final boolean merges;
  private final Chain chain;
  private final List<Expression> expressions;
  private final Limits limits;
  private final Map<String, SQLMetric> metrics;

  JoinRdd(
      SparkContext context,
      List<RDD<?>> children,
      List<Child> shapes,
      Chain chain,
      boolean merges,
      List<Expression> expressions,
      Limits limits,
      Map<String, SQLMetric> metrics) {
    super(context, Scala.seq(children), false, ClassTag.apply(ColumnarBatch.class));
    this.shapes = shapes;
    this.chain = chain;
    this.merges = merges;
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
    private final JoinCounts counts = new JoinCounts();
    private @Nullable JoinedRows rows;

    Output(ZippedPartitionsPartition partition, Workspace workspace) {
      super(workspace, metrics);
      List<ChainTask.Child> inputs = new ArrayList<>();
      for (int child = 0; child < shapes.size(); child++) {
        Shape shape = shapes.get(child).shape();
        Iterator<?> items =
            rdds().apply(child).iterator(partition.partitions().apply(child), workspace.task());
        inputs.add(
            new ChainTask.Child(
                shape.source(items, limits),
                shape.types(),
                shapes.get(child).sorted(),
                metric(laneRows(child))));
      }
      rows =
          new ChainTask(expressions, partition.index(), workspace, counts)
              .open(chain, inputs, merges);
    }

    @Override
    int fill() {
      int count = rows == null ? 0 : rows.next();
      if (rows != null && count > 0) {
        setColumns(rows.columns());
      }
      return count;
    }

    @Override
    void release() {
      if (rows != null) {
        rows.close();
        rows = null;
      }
      metric(LONGEST_RUN).set((double) counts.longestRun());
      if (!merges) {
        metric(BUILD_TIME).add(counts.buildMillis());
        metric(BUILD_SIZE).add(counts.buildBytes());
      }
    }
  }
}
