package io.lockstep.spark;

import io.lockstep.spark.explain.LockstepReasons;
import io.lockstep.spark.explain.ReasonsFunction;
import io.lockstep.spark.plan.ColumnarSteps;
import io.lockstep.spark.plan.JoinRefinement;
import io.lockstep.spark.plan.JoinStrategy;
import io.lockstep.spark.table.TableExtensions;
import org.apache.spark.sql.SparkSessionExtensions;
import scala.Function1;
import scala.runtime.BoxedUnit;

/** The class to name in {@code spark.sql.extensions}. */
public final class LockstepExtensions implements Function1<SparkSessionExtensions, BoxedUnit> {
  @Override
  public BoxedUnit apply(SparkSessionExtensions extensions) {
    extensions.injectPlannerStrategy(
        session -> {
          LockstepReasons.showInExplain(session.sessionState().conf());
          return new JoinStrategy(
              session.sessionState().planner(), session.sparkContext().defaultParallelism());
        });
    extensions.injectQueryStagePrepRule(session -> new JoinRefinement());
    extensions.injectColumnar(session -> new ColumnarSteps());
    extensions.injectTableFunction(ReasonsFunction.description());
    return new TableExtensions().apply(extensions);
  }
}
