package io.lockstep.spark.exec;

import io.lockstep.spark.columns.Limits;
import io.lockstep.spark.rows.Expressions;
import io.lockstep.spark.rows.Shape;
import io.lockstep.spark.rows.UnsafeRows;
import io.lockstep.spark.shim.Rdds;
import io.lockstep.spark.shim.Scala;
import io.lockstep.spark.shim.UnaryPlanNode;
import io.lockstep.spark.totals.Aggregation;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.apache.commons.lang3.StringUtils;
import org.apache.spark.rdd.RDD;
import org.apache.spark.sql.catalyst.InternalRow;
import org.apache.spark.sql.catalyst.expressions.Attribute;
import org.apache.spark.sql.catalyst.expressions.Expression;
import org.apache.spark.sql.catalyst.expressions.InterpretedUnsafeProjection;
import org.apache.spark.sql.catalyst.expressions.SortOrder;
import org.apache.spark.sql.catalyst.expressions.aggregate.AggregateFunction;
import org.apache.spark.sql.catalyst.plans.physical.Partitioning;
import org.apache.spark.sql.catalyst.plans.physical.UnknownPartitioning;
import org.apache.spark.sql.execution.SparkPlan;
import org.apache.spark.sql.execution.metric.SQLMetric;
import org.apache.spark.sql.vectorized.ColumnarBatch;
import scala.collection.immutable.Seq;

/**
 * Takes the place of a step of Spark's aggregate, above a join or in a lane. Spark would take one
 * row at a time, and hash even groups that come one after another. This gives each group's key,
 * then the buffers that Spark's step would hold.
 */
public final class LockstepAggregate extends UnaryPlanNode {
  private static final long serialVersionUID = 1;

  private final Seq<Expression> key;
  private final Aggregation.Step step;
  private final Seq<Expression> functions;
  private final Limits limits;

  /**
   * The child must give Lockstep's own batches, unless the step is to merge: then it is a shuffle
   * of the step before, by the key.
   */
  public LockstepAggregate(
      Seq<Expression> key,
      Aggregation.Step step,
      Seq<Expression> functions,
      Seq<Attribute> output,
      Limits limits,
      SparkPlan child) {
    super(output, child);
    this.key = key;
    this.step = step;
    this.functions = functions;
    this.limits = limits;
  }

  @Override
  protected List<Object> arguments() {
    return List.of(key, step, functions, output(), limits, child);
  }

  @Override
  protected SparkPlan withInput(SparkPlan input) {
    return new LockstepAggregate(key, step, functions, output(), limits, input);
  }

  @Override
  public Partitioning outputPartitioning() {
    return OutputLayout.narrowed(child.outputPartitioning(), outputSet());
  }

  @Override
  public Seq<SortOrder> outputOrdering() {
    List<SortOrder> order = new ArrayList<>();
    for (SortOrder part :
        step != Aggregation.Step.NEIGHBOURS
            ? List.<SortOrder>of()
            : Scala.<SortOrder>list(child.outputOrdering())) {
      List<Expression> kept =
          Scala.<Expression>list(part.children()).stream()
              .filter(equal -> equal instanceof Attribute column && outputSet().contains(column))
              .toList();
      if (kept.isEmpty()) {
        break;
      }
      order.add(ascending(kept));
    }
    return Scala.seq(order);
  }

  /**
   * Whether this reports all that the aggregate does, which may rename a partitioning's columns.
   */
  public boolean isPartitionedLike(SparkPlan aggregate) {
    return OutputLayout.narrowed(aggregate.outputPartitioning(), outputSet())
            instanceof UnknownPartitioning
        || Scala.list(output()).subList(0, key.size()).equals(Scala.list(key));
  }

  @Override
  protected Map<String, SQLMetric> createMetrics() {
    return NodeOutput.commonMetrics(sparkContext());
  }

  @Override
  protected Map<String, String> details() {
    Map<String, String> details = new LinkedHashMap<>();
    details.put(
        switch (step) {
          case NEIGHBOURS -> "Key";
          case HASHED, HASHED_LOOSELY -> "Hashed key";
          case MERGING -> "Merged key";
        },
        key.mkString("[", ", ", "]"));
    details.put("Functions", StringUtils.abbreviate(functions.mkString("[", ", ", "]"), 500));
    return details;
  }

  /** One row for each task is not worth the code that Spark would generate to convert it. */
  @Override
  public boolean supportsColumnar() {
    return key.nonEmpty();
  }

  @Override
  public RDD<InternalRow> doExecute() {
    List<Expression> columns = Expressions.references(Shape.of(this).types());
    return Rdds.map(
        doExecuteColumnar(),
        InternalRow.class,
        (task, partition, batches) ->
            new UnsafeRows(
                batches, InterpretedUnsafeProjection.createProjection(Scala.seq(columns))));
  }

  @Override
  @SuppressWarnings("unchecked")
  public RDD<ColumnarBatch> doExecuteColumnar() {
    return Rdds.map(
        (RDD<Object>) Shape.execute(child),
        ColumnarBatch.class,
        new AggregateOutput.Opener(
            new Aggregation.Plan(
                Scala.list(key),
                step,
                Scala.<Expression>list(functions).stream()
                    .map(AggregateFunction.class::cast)
                    .toList(),
                Scala.list(child.output()),
                Shape.of(this).types()),
            Shape.of(child),
            limits,
            metricsByName()));
  }
}
