package io.lockstep.spark.shim;

import org.apache.spark.sql.catalyst.plans.physical.Partitioning;
import org.apache.spark.sql.execution.SparkPlan;
import org.apache.spark.sql.execution.exchange.ShuffleExchangeExec;
import org.apache.spark.sql.execution.exchange.ShuffleOrigin;
import scala.Option;

/** Spark's exchange, whose constructor changed in 4.3. */
public abstract class ExchangeNode extends ShuffleExchangeExec {
  private static final long serialVersionUID = 1;

  protected ExchangeNode(
      Partitioning partitioning,
      SparkPlan child,
      ShuffleOrigin origin,
      Option<Object> advisorySize) {
    super(partitioning, child, origin, advisorySize);
  }

  /** Whether the plan is an exchange of Spark's own that this constructor can describe. */
  protected static boolean isPlain(SparkPlan plan) {
    return plan.getClass() == ShuffleExchangeExec.class;
  }
}
