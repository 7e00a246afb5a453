package io.lockstep.spark;

import io.lockstep.spark.explain.LockstepReasons;
import io.lockstep.spark.explain.ReasonsFunction;
import io.lockstep.spark.plan.ColumnarSteps;
import io.lockstep.spark.plan.JoinRefinement;
import io.lockstep.spark.plan.JoinStrategy;
import io.lockstep.spark.table.TableExtensions;
import org.apache.spark.sql.SparkSessionExtensions;

/** Everything that the extension adds to a session. */
final class Rules {
  private Rules() {}

  static void inject(SparkSessionExtensions extensions) {
    extensions.injectPlannerStrategy(session -> {
      LockstepReasons.showInExplain(session.sessionState().conf());
      return new JoinStrategy(
          session.sessionState().planner(), session.sparkContext().defaultParallelism());
    });
    extensions.injectQueryStagePrepRule(session -> new JoinRefinement());
    extensions.injectColumnar(session -> new ColumnarSteps());
    ReasonsFunction.inject(extensions);
    new TableExtensions().apply(extensions);
  }
}
