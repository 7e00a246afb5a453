package io.lockstep.spark.exec;

import io.lockstep.spark.columns.BatchSource;
import io.lockstep.spark.columns.KeyColumn;
import io.lockstep.spark.columns.Workspace;
import io.lockstep.spark.rows.Shape;
import io.lockstep.spark.shim.Scala;
import io.lockstep.spark.sort.FirstRows;
import io.lockstep.spark.sort.Order;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Supplier;
import org.apache.spark.rdd.RDD;
import org.apache.spark.sql.catalyst.expressions.Ascending$;
import org.apache.spark.sql.catalyst.expressions.Expression;
import org.apache.spark.sql.catalyst.expressions.NullsFirst$;
import org.apache.spark.sql.catalyst.expressions.SortOrder;
import org.apache.spark.sql.execution.SparkPlan;
import org.apache.spark.sql.execution.metric.SQLMetric;
import org.apache.spark.sql.types.DataType;
import org.apache.spark.sql.vectorized.ColumnarBatch;
import scala.collection.immutable.Seq;

/** For each value of its layout's key, the row whose {@code row_number} would be 1. */
public final class LockstepFirstRows extends LaneNode {
  private static final long serialVersionUID = 1;

  private record Picking(List<DataType> types, List<KeyColumn> key, List<FirstRows.Rank> ranks)
      implements LaneRdd.Opener {
    @Override
    public BatchSource open(
        List<Supplier<BatchSource>> inputs, int partition, Workspace workspace) {
      return new FirstRows(new Order(types, key, workspace), ranks, inputs.get(0).get());
    }
  }

  private final Seq<SortOrder> ranking;
  private final SparkPlan child;

  /** The child has the same layout, whose key is of columns, as the ranking is. */
  public LockstepFirstRows(LaneLayout layout, Seq<SortOrder> ranking, SparkPlan child) {
    super(layout, Scala.seq(child.output()));
    this.ranking = ranking;
    this.child = child;
  }

  @Override
  protected List<Object> arguments() {
    return List.of(layout, ranking, child);
  }

  @Override
  public Seq<SparkPlan> children() {
    return Scala.seq(List.of(child));
  }

  @Override
  protected SparkPlan withInputs(List<SparkPlan> inputs) {
    return new LockstepFirstRows(layout, ranking, inputs.get(0));
  }

  @Override
  protected Map<String, SQLMetric> createMetrics() {
    return SourceOutput.metrics(sparkContext(), "duration");
  }

  @Override
  protected Map<String, String> details() {
    Map<String, String> details = new LinkedHashMap<>();
    details.put("Key", order().toString());
    details.put("By", ranking.mkString("[", ", ", "]"));
    return details;
  }

  @Override
  public RDD<ColumnarBatch> doExecuteColumnar() {
    List<FirstRows.Rank> ranks = Scala.<SortOrder>list(ranking).stream().map(this::rank).toList();
    return new LaneRdd(
        this, new Picking(Shape.of(this).types(), layout.keyColumns(), ranks), metricsByName());
  }

  private FirstRows.Rank rank(SortOrder order) {
    Expression column = order.child();
    return new FirstRows.Rank(
        output.indexWhere(column::semanticEquals),
        order.direction() instanceof Ascending$,
        order.nullOrdering() instanceof NullsFirst$);
  }
}
