package io.lockstep.spark.exec;

import io.lockstep.spark.columns.BatchSource;
import io.lockstep.spark.columns.Limits;
import io.lockstep.spark.columns.Workspace;
import io.lockstep.spark.rows.Shape;
import io.lockstep.spark.shim.Scala;
import java.io.Serializable;
import java.util.List;
import java.util.Map;
import java.util.function.Supplier;
import java.util.stream.IntStream;
import org.apache.spark.Partition;
import org.apache.spark.TaskContext;
import org.apache.spark.rdd.RDD;
import org.apache.spark.rdd.ZippedPartitionsBaseRDD;
import org.apache.spark.rdd.ZippedPartitionsPartition;
import org.apache.spark.sql.execution.SparkPlan;
import org.apache.spark.sql.execution.metric.SQLMetric;
import org.apache.spark.sql.types.DataType;
import org.apache.spark.sql.vectorized.ColumnarBatch;
import scala.collection.Iterator;
import scala.reflect.ClassTag;

/** Makes one source of the same partition of each of a node's children. */
final class LaneRdd extends ZippedPartitionsBaseRDD<ColumnarBatch> {
  private static final long serialVersionUID = 1;

  /** Runs in the task. The source that it returns closes the inputs that it has opened. */
  interface Opener extends Serializable {
    BatchSource open(List<Supplier<BatchSource>> inputs, int partition, Workspace workspace);
  }

  private final List<Shape> shapes;
  private final List<DataType> types;
  private final Limits limits;
  private final Opener opener;
  private final Map<String, SQLMetric> metrics;

  LaneRdd(LaneNode node, Opener opener, Map<String, SQLMetric> metrics) {
    super(
        node.sparkContext(),
        Scala.seq(
            Scala.<SparkPlan>list(node.children()).stream().<RDD<?>>map(Shape::execute).toList()),
        false,
        ClassTag.apply(ColumnarBatch.class));
    this.shapes = Scala.<SparkPlan>list(node.children()).stream().map(Shape::of).toList();
    this.types = Shape.of(node).types();
    this.limits = node.layout.limits();
    this.opener = opener;
    this.metrics = metrics;
  }

  @Override
  public Iterator<ColumnarBatch> compute(Partition partition, TaskContext task) {
    Workspace workspace = new Workspace(task, limits);
    List<Supplier<BatchSource>> inputs =
        IntStream.range(0, shapes.size())
            .<Supplier<BatchSource>>mapToObj(
                child -> () -> open(child, (ZippedPartitionsPartition) partition, task))
            .toList();
    return new SourceOutput(
        opener.open(inputs, partition.index(), workspace), types, workspace, metrics);
  }

  private BatchSource open(int child, ZippedPartitionsPartition partition, TaskContext task) {
    Iterator<?> items = rdds().apply(child).iterator(partition.partitions().apply(child), task);
    return shapes.get(child).source(items, limits);
  }
}
