package io.lockstep.spark.explain;

import io.lockstep.spark.shim.ExplainProvider;
import java.util.List;
import java.util.stream.Collectors;
import org.apache.spark.sql.execution.SparkPlan;
import org.apache.spark.sql.internal.SQLConf;

/** Adds the reasons to explain output. Spark creates it by name. */
public final class LockstepReasons implements ExplainProvider {
  /** Names this class in the session's settings, unless the user has named others. */
  public static void showInExplain(SQLConf conf) {
    String key = "spark.sql.extendedExplainProviders";
    if (!conf.contains(key)) {
      conf.setConfString(key, LockstepReasons.class.getName());
    }
  }

  @Override
  public String title() {
    return "Lockstep";
  }

  @Override
  public String generateExtendedInfo(SparkPlan plan) {
    List<Reason> reasons = Reason.in(plan);
    return reasons.isEmpty()
        ? "No join is declined, and no lane is shuffled or sorted.\n"
        : reasons.stream().map(reason -> reason.line() + "\n").collect(Collectors.joining());
  }
}
