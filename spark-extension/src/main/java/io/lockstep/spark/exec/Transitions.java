package io.lockstep.spark.exec;

import io.lockstep.spark.shim.Scala;
import java.util.function.UnaryOperator;
import org.apache.spark.sql.catalyst.plans.physical.UnknownPartitioning;
import org.apache.spark.sql.catalyst.rules.Rule;
import org.apache.spark.sql.execution.ColumnarRule;
import org.apache.spark.sql.execution.ColumnarToRowExec;
import org.apache.spark.sql.execution.ProjectExec;
import org.apache.spark.sql.execution.RowToColumnarExec;
import org.apache.spark.sql.execution.SparkPlan;
import org.apache.spark.sql.execution.UnionExec;

/** Corrects where Spark converts between rows and batches around a join. */
public final class Transitions extends ColumnarRule {
  /**
   * A union of equally partitioned children reports that partitioning, but keeps it only when it
   * runs on rows. On batches, a GROUP BY above it would give each group once for each child.
   */
  @Override
  public Rule<SparkPlan> preColumnarTransitions() {
    return everywhere(
        plan ->
            plan instanceof UnionExec && !(plan.outputPartitioning() instanceof UnknownPartitioning)
                ? plan.mapChildren(Transitions::asRows)
                : plan);
  }

  /**
   * A join reads rows and batches alike. Spark's conversion to batches would copy twice, lacks some
   * types, and does not bound a batch's bytes.
   */
  @Override
  public Rule<SparkPlan> postColumnarTransitions() {
    return everywhere(
        plan ->
            plan instanceof LockstepMergeJoin ? plan.mapChildren(Transitions::unconverted) : plan);
  }

  private static SparkPlan asRows(SparkPlan child) {
    return child instanceof LockstepMergeJoin
        ? new ProjectExec(Scala.seq(Scala.list(child.output())), child)
        : child;
  }

  private static SparkPlan unconverted(SparkPlan child) {
    return child instanceof RowToColumnarExec || child instanceof ColumnarToRowExec
        ? child.children().head()
        : child;
  }

  private static Rule<SparkPlan> everywhere(UnaryOperator<SparkPlan> change) {
    return new Rule<>() {
      @Override
      public SparkPlan apply(SparkPlan plan) {
        return change.apply(plan).mapChildren(this::apply);
      }
    };
  }
}
