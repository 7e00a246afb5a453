package io.lockstep.spark.plan;

import java.util.function.UnaryOperator;
import org.apache.spark.sql.catalyst.rules.Rule;
import org.apache.spark.sql.execution.ColumnarRule;
import org.apache.spark.sql.execution.SparkPlan;

/** The last changes to a plan, or to each of its adaptive stages. */
public final class ColumnarSteps extends ColumnarRule {
  @Override
  public Rule<SparkPlan> preColumnarTransitions() {
    return new Rule<>() {
      @Override
      public SparkPlan apply(SparkPlan plan) {
        return everywhere(
            new JoinRefinement().apply(plan),
            node -> Transitions.before(Aggregates.replace(ScanPlanner.underShuffle(node))));
      }
    };
  }

  @Override
  public Rule<SparkPlan> postColumnarTransitions() {
    return new Rule<>() {
      @Override
      public SparkPlan apply(SparkPlan plan) {
        return everywhere(plan, Transitions::after);
      }
    };
  }

  private static SparkPlan everywhere(SparkPlan plan, UnaryOperator<SparkPlan> change) {
    return change.apply(plan).mapChildren(child -> everywhere(child, change));
  }
}
