package io.lockstep.spark.shim;

import org.apache.spark.sql.execution.SparkPlan;

/** What later versions of Spark call for a section of explain output. This one never does. */
public interface ExplainProvider {
  String title();

  String generateExtendedInfo(SparkPlan plan);
}
