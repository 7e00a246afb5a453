package io.lockstep.spark.exec;

import io.lockstep.spark.join.Chain;
import io.lockstep.spark.shim.Scala;
import java.util.List;
import java.util.Map;
import org.apache.spark.sql.catalyst.expressions.Attribute;
import org.apache.spark.sql.catalyst.expressions.Expression;
import org.apache.spark.sql.execution.SparkPlan;
import org.apache.spark.sql.execution.metric.SQLMetric;
import org.apache.spark.sql.execution.metric.SQLMetrics;
import scala.collection.immutable.Seq;

/** Streams its first child past hash tables of the others. It reports no order. */
public final class LockstepHashJoin extends LockstepJoin {
  private static final long serialVersionUID = 1;

  public LockstepHashJoin(
      Chain chain,
      JoinLayout layout,
      Seq<Attribute> output,
      Seq<Expression> pool,
      Seq<SparkPlan> children,
      JoinText text) {
    super(chain, layout, output, pool, children, text);
  }

  @Override
  protected SparkPlan withInputs(List<SparkPlan> inputs) {
    return new LockstepHashJoin(chain, layout, output(), pool, Scala.seq(inputs), text());
  }

  @Override
  protected Map<String, SQLMetric> createMetrics() {
    Map<String, SQLMetric> metrics = super.createMetrics();
    metrics.put(
        JoinRdd.BUILD_TIME,
        SQLMetrics.createTimingMetric(sparkContext(), "time to build hash map", -1));
    metrics.put(
        JoinRdd.BUILD_SIZE,
        SQLMetrics.createSizeMetric(sparkContext(), "data size of build side", -1));
    return metrics;
  }
}
