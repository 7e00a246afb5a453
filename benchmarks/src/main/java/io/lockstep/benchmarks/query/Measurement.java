package io.lockstep.benchmarks.query;

import java.util.List;

/**
 * One engine's result on one workload.
 *
 * @param seconds the median of the timed runs
 * @param scanSeconds that of a bare scan of the same columns, which only DuckDB measures, or NaN
 * @param answers the distinct rows that the runs returned, warm-ups included
 * @param joins the distinct join operators in the plan
 */
record Measurement(
    Engine engine,
    String workload,
    double seconds,
    double scanSeconds,
    List<String> answers,
    List<String> joins) {
  boolean usedOwnOperator() {
    return engine.ownsAll(joins);
  }
}
