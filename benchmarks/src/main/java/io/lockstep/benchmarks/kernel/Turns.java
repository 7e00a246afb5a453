package io.lockstep.benchmarks.kernel;

import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.openjdk.jmh.infra.IterationParams;
import org.openjdk.jmh.results.BenchmarkResult;
import org.openjdk.jmh.results.IterationResult;
import org.openjdk.jmh.results.RunResult;
import org.openjdk.jmh.runner.IterationType;
import org.openjdk.jmh.util.ListStatistics;

/**
 * Rivals that take turns in one JVM, an iteration each, so that a drifting machine slows all alike.
 * JMH's own score is then their mean.
 */
final class Turns {
  private final List<String> rivals;
  private int warmups;
  private int measurements;

  Turns(List<String> rivals) {
    this.rivals = rivals;
  }

  String next(IterationParams iteration) {
    int turn = iteration.getType() == IterationType.WARMUP ? warmups++ : measurements++;
    return rivals.get(turn % rivals.size());
  }

  /** Of each rival's iterations, in the rivals' order. */
  static Map<String, Double> medians(List<String> rivals, RunResult result) {
    Map<String, ListStatistics> scores = new LinkedHashMap<>();
    for (BenchmarkResult fork : result.getBenchmarkResults()) {
      int turn = 0;
      for (IterationResult iteration : fork.getIterationResults()) {
        scores
            .computeIfAbsent(rivals.get(turn++ % rivals.size()), rival -> new ListStatistics())
            .addValue(iteration.getPrimaryResult().getScore());
      }
    }
    Map<String, Double> medians = new LinkedHashMap<>();
    scores.forEach((rival, own) -> medians.put(rival, own.getPercentile(50)));
    return medians;
  }
}
