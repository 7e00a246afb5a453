package io.lockstep.spark.explain;

import io.lockstep.spark.exec.JoinText;
import io.lockstep.spark.exec.LockstepJoin;
import io.lockstep.spark.exec.LockstepMergeJoin;
import io.lockstep.spark.exec.LockstepScan;
import io.lockstep.spark.plan.Decline;
import io.lockstep.spark.plan.Tables;
import io.lockstep.spark.settings.Setting;
import io.lockstep.spark.shim.Scala;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import org.apache.spark.sql.catalyst.plans.logical.Join;
import org.apache.spark.sql.execution.InputAdapter;
import org.apache.spark.sql.execution.SparkPlan;
import org.apache.spark.sql.execution.WholeStageCodegenExec;
import org.apache.spark.sql.execution.adaptive.AQEShuffleReadExec;
import org.apache.spark.sql.execution.adaptive.AdaptiveSparkPlanExec;
import org.apache.spark.sql.execution.adaptive.QueryStageExec;
import org.apache.spark.sql.execution.exchange.ReusedExchangeExec;
import org.apache.spark.sql.execution.exchange.ShuffleExchangeLike;
import org.apache.spark.sql.execution.joins.BaseJoinExec;

/**
 * Something in a plan that costs more than a merge of sorted lanes.
 *
 * @param what "declined", "shuffled" or "sorted"
 * @param why the cause, a semicolon, and the remedy
 */
record Reason(String what, String tables, String why) {
  /** All of a plan's reasons, its subqueries' too. */
  static List<Reason> in(SparkPlan plan) {
    List<Reason> reasons = new ArrayList<>();
    collect(plan, reasons);
    return reasons.stream().distinct().toList();
  }

  private static void collect(SparkPlan plan, List<Reason> reasons) {
    if (plan instanceof AdaptiveSparkPlanExec adaptive) {
      collect(adaptive.executedPlan(), reasons);
    } else if (plan instanceof QueryStageExec stage) {
      collect(stage.plan(), reasons);
    } else if (plan instanceof LockstepJoin join) {
      for (int i = 0; i < join.children().size(); i++) {
        ofLane(join, i).ifPresent(reasons::add);
      }
    } else if (plan instanceof BaseJoinExec
        && Scala.optional(plan.logicalLink()).orElse(null) instanceof Join join) {
      String why =
          Decline.reasonOf(join)
              .orElse(
                  "Lockstep was off when it was planned; set " + Setting.ENABLED.name() + "=true");
      reasons.add(
          new Reason(
              "declined",
              Tables.describe(join.left()) + " with " + Tables.describe(join.right()),
              why));
    }
    Scala.<SparkPlan>list(plan.children()).forEach(child -> collect(child, reasons));
    Scala.<SparkPlan>list(plan.subqueries()).forEach(subquery -> collect(subquery, reasons));
  }

  private static Optional<Reason> ofLane(LockstepJoin join, int child) {
    JoinText.Lane lane = join.text().lanes().get(child);
    SparkPlan top = unwrap(join.children().apply(child));
    if (isShuffle(top)) {
      return Optional.of(new Reason("shuffled", lane.name(), lane.whyShuffled()));
    }
    boolean sorts =
        (join instanceof LockstepMergeJoin && !join.isSorted(child))
            || (top instanceof LockstepScan scan && scan.sorts());
    return sorts
        ? Optional.of(new Reason("sorted", lane.name(), lane.whySorted()))
        : Optional.empty();
  }

  private static SparkPlan unwrap(SparkPlan plan) {
    if (plan instanceof QueryStageExec stage) {
      return unwrap(stage.plan());
    }
    return plan instanceof WholeStageCodegenExec
            || plan instanceof InputAdapter
            || plan instanceof AQEShuffleReadExec
        ? unwrap(plan.children().head())
        : plan;
  }

  private static boolean isShuffle(SparkPlan plan) {
    return plan instanceof ShuffleExchangeLike || plan instanceof ReusedExchangeExec;
  }

  String line() {
    return (what.equals("declined")
            ? "The join of " + tables + " is left to Spark"
            : "The lane " + tables + " is " + what)
        + ": "
        + why
        + ".";
  }
}
