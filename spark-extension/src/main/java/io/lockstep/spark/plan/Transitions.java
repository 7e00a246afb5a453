package io.lockstep.spark.plan;

import io.lockstep.spark.exec.LockstepAggregate;
import io.lockstep.spark.exec.LockstepJoin;
import io.lockstep.spark.shim.Scala;
import io.lockstep.spark.shuffle.BlockExchange;
import org.apache.spark.sql.catalyst.plans.physical.UnknownPartitioning;
import org.apache.spark.sql.execution.ColumnarToRowExec;
import org.apache.spark.sql.execution.ProjectExec;
import org.apache.spark.sql.execution.RowToColumnarExec;
import org.apache.spark.sql.execution.SparkPlan;
import org.apache.spark.sql.execution.UnionExec;

/** Corrects where Spark converts between rows and batches around a join. */
final class Transitions {
  private Transitions() {}

  /**
   * A union of equally partitioned children reports that partitioning, but keeps it only when it
   * runs on rows. On batches, a GROUP BY above it would give each group once for each child.
   */
  static SparkPlan before(SparkPlan plan) {
    return plan instanceof UnionExec && !(plan.outputPartitioning() instanceof UnknownPartitioning)
        ? plan.mapChildren(Transitions::asRows)
        : plan;
  }

  /**
   * A join or a block exchange reads rows and batches alike, and an aggregate reads batches.
   * Spark's conversion to batches would copy twice, lacks some types, and does not bound a batch's
   * bytes.
   */
  static SparkPlan after(SparkPlan plan) {
    return plan instanceof LockstepJoin
            || plan instanceof BlockExchange
            || plan instanceof LockstepAggregate
        ? plan.mapChildren(Transitions::unconverted)
        : plan;
  }

  private static SparkPlan asRows(SparkPlan child) {
    return child instanceof LockstepJoin
        ? new ProjectExec(Scala.seq(child.output()), child)
        : child;
  }

  private static SparkPlan unconverted(SparkPlan child) {
    return child instanceof RowToColumnarExec || child instanceof ColumnarToRowExec
        ? child.children().head()
        : child;
  }
}
