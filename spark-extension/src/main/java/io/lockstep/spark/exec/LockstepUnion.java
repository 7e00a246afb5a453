package io.lockstep.spark.exec;

import io.lockstep.spark.columns.BatchSource;
import io.lockstep.spark.columns.KeyColumn;
import io.lockstep.spark.columns.Workspace;
import io.lockstep.spark.rows.Shape;
import io.lockstep.spark.shim.Scala;
import io.lockstep.spark.sort.MergedSource;
import io.lockstep.spark.sort.Order;
import java.util.List;
import java.util.Map;
import java.util.function.Supplier;
import org.apache.spark.rdd.RDD;
import org.apache.spark.sql.catalyst.expressions.Attribute;
import org.apache.spark.sql.execution.SparkPlan;
import org.apache.spark.sql.execution.metric.SQLMetric;
import org.apache.spark.sql.types.DataType;
import org.apache.spark.sql.vectorized.ColumnarBatch;
import scala.collection.immutable.Seq;

/** {@code UNION ALL} of children that have its layout, which it keeps by merging their rows. */
public final class LockstepUnion extends LaneNode {
  private static final long serialVersionUID = 1;

  private record Merging(List<DataType> types, List<KeyColumn> key) implements LaneRdd.Opener {
    @Override
    public BatchSource open(
        List<Supplier<BatchSource>> inputs, int partition, Workspace workspace) {
      return new MergedSource(new Order(types, key, workspace), inputs);
    }
  }

  private final Seq<SparkPlan> children;

  /** Each part of the layout's key must be a column. */
  public LockstepUnion(LaneLayout layout, Seq<Attribute> output, Seq<SparkPlan> children) {
    super(layout, output);
    this.children = children;
  }

  @Override
  protected List<Object> arguments() {
    return List.of(layout, output, children);
  }

  @Override
  public Seq<SparkPlan> children() {
    return children;
  }

  @Override
  protected SparkPlan withInputs(List<SparkPlan> inputs) {
    return new LockstepUnion(layout, output, Scala.seq(inputs));
  }

  @Override
  protected Map<String, SQLMetric> createMetrics() {
    return SourceOutput.metrics(sparkContext(), "duration");
  }

  @Override
  protected Map<String, String> details() {
    return Map.of("Order", order().toString());
  }

  @Override
  public RDD<ColumnarBatch> doExecuteColumnar() {
    return new LaneRdd(
        this, new Merging(Shape.of(this).types(), layout.keyColumns()), metricsByName());
  }
}
