package io.lockstep.conformance.suites;

import io.lockstep.examples.support.Plans;
import java.util.HashMap;
import java.util.Map;
import org.apache.spark.SparkConf;
import org.apache.spark.scheduler.SparkListener;
import org.apache.spark.scheduler.SparkListenerEvent;
import org.apache.spark.sql.execution.SparkPlanInfo;
import org.apache.spark.sql.execution.ui.SparkListenerSQLAdaptiveExecutionUpdate;
import org.apache.spark.sql.execution.ui.SparkListenerSQLExecutionEnd;
import org.apache.spark.sql.execution.ui.SparkListenerSQLExecutionStart;

/** Tallies the queries that a Spark context runs, and Lockstep's joins in their final plans. */
public final class JoinCounter extends SparkListener {
  private static final String EXTENSIONS = "spark.sql.extensions";

  private final Tally tally = Tally.current();
  private final Map<Long, SparkPlanInfo> latestPlans = new HashMap<>();

  /** Stops a context from starting if its suite has put other extensions in place of ours. */
  public JoinCounter(SparkConf settings) {
    String wanted = System.getProperty(EXTENSIONS, "");
    if (!settings.get(EXTENSIONS, "").contains(wanted)) {
      throw new IllegalStateException(tally.suite + " starts Spark without " + wanted);
    }
  }

  @Override
  public void onOtherEvent(SparkListenerEvent event) {
    switch (event) {
      case SparkListenerSQLExecutionStart start ->
          latestPlans.put(start.executionId(), start.sparkPlanInfo());
      case SparkListenerSQLAdaptiveExecutionUpdate update ->
          latestPlans.put(update.executionId(), update.sparkPlanInfo());
      case SparkListenerSQLExecutionEnd end -> {
        SparkPlanInfo plan = latestPlans.remove(end.executionId());
        if (plan != null) {
          tally.queries.incrementAndGet();
          tally.lockstepJoins.addAndGet(Plans.countLockstep(Plans.joins(plan)));
        }
      }
      default -> {}
    }
  }
}
