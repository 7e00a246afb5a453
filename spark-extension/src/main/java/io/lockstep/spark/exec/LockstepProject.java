package io.lockstep.spark.exec;

import io.lockstep.spark.columns.BatchSource;
import io.lockstep.spark.columns.Workspace;
import io.lockstep.spark.rows.BatchFilter;
import io.lockstep.spark.rows.Expressions;
import io.lockstep.spark.rows.ProjectedSource;
import io.lockstep.spark.rows.Shape;
import io.lockstep.spark.shim.Scala;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Supplier;
import org.apache.spark.rdd.RDD;
import org.apache.spark.sql.catalyst.expressions.Attribute;
import org.apache.spark.sql.catalyst.expressions.Expression;
import org.apache.spark.sql.execution.SparkPlan;
import org.apache.spark.sql.execution.metric.SQLMetric;
import org.apache.spark.sql.types.DataType;
import org.apache.spark.sql.vectorized.ColumnarBatch;
import scala.collection.immutable.Seq;

/** Filters batches, and computes its columns for the rows that pass. */
public final class LockstepProject extends LaneNode {
  private static final long serialVersionUID = 1;

  private record Selection(
      List<DataType> types, List<Expression> filters, List<Expression> projections)
      implements LaneRdd.Opener {
    @Override
    public BatchSource open(
        List<Supplier<BatchSource>> inputs, int partition, Workspace workspace) {
      return ProjectedSource.of(types, projections, partition, workspace.limits())
          .apply(new BatchFilter(filters, types, partition, workspace).apply(inputs.get(0).get()));
    }
  }

  private final Seq<Expression> projections;
  private final Seq<Expression> filters;
  private final SparkPlan child;

  /** The projections and the filter's conjuncts are bound to the child's columns. */
  public LockstepProject(
      LaneLayout layout,
      Seq<Attribute> output,
      Seq<Expression> projections,
      Seq<Expression> filters,
      SparkPlan child) {
    super(layout, output);
    this.projections = projections;
    this.filters = filters;
    this.child = child;
  }

  @Override
  protected List<Object> arguments() {
    return List.of(layout, output, projections, filters, child);
  }

  @Override
  public Seq<SparkPlan> children() {
    return Scala.seq(List.of(child));
  }

  @Override
  protected SparkPlan withInputs(List<SparkPlan> inputs) {
    return new LockstepProject(layout, output, projections, filters, inputs.get(0));
  }

  @Override
  protected Map<String, SQLMetric> createMetrics() {
    return SourceOutput.metrics(sparkContext(), "duration");
  }

  @Override
  protected Map<String, String> details() {
    Map<String, String> details = new LinkedHashMap<>();
    details.put("Columns", output.mkString("[", ", ", "]"));
    if (filters.nonEmpty()) {
      details.put(
          "Filters",
          Expressions.substitute(Scala.list(filters), Scala.list(child.output())).toString());
    }
    return details;
  }

  @Override
  public RDD<ColumnarBatch> doExecuteColumnar() {
    return new LaneRdd(
        this,
        new Selection(Shape.of(child).types(), Scala.list(filters), Scala.list(projections)),
        metricsByName());
  }
}
