package io.lockstep.spark.exec;

import org.apache.spark.sql.catalyst.rules.Rule;
import org.apache.spark.sql.execution.ColumnarRule;
import org.apache.spark.sql.execution.ColumnarToRowExec;
import org.apache.spark.sql.execution.RowToColumnarExec;
import org.apache.spark.sql.execution.SparkPlan;

/**
 * Removes the conversions that Spark puts under a join, which reads rows and batches alike. Spark's
 * conversion to batches would copy twice, lacks some types, and does not bound a batch's bytes.
 */
public final class DirectInputs extends ColumnarRule {
  @Override
  public Rule<SparkPlan> postColumnarTransitions() {
    return new Rule<>() {
      @Override
      public SparkPlan apply(SparkPlan plan) {
        SparkPlan direct =
            plan instanceof LockstepMergeJoin ? plan.mapChildren(DirectInputs::unconverted) : plan;
        return direct.mapChildren(this::apply);
      }
    };
  }

  private static SparkPlan unconverted(SparkPlan child) {
    return child instanceof RowToColumnarExec || child instanceof ColumnarToRowExec
        ? child.children().head()
        : child;
  }
}
