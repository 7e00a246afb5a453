package io.lockstep.conformance.tpc;

import io.lockstep.conformance.tpc.LockstepSpark.Times;
import java.io.IOException;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/**
 * Runs queries on one database with Lockstep, and judges their rows by stock Spark's.
 *
 * @param timedRuns how often to time each query with Lockstep off and on; at 0 the times are those
 *     of the run that is checked and of the stock run on disk
 */
record DatabaseCheck(
    Database database, List<String> queries, Map<String, String> extraSettings, int timedRuns) {
  private sealed interface Attempt {}

  private record Finished(Execution execution, Times times) implements Attempt {}

  private record Threw(String exception) implements Attempt {}

  Map<String, Execution> stockExecutions() throws IOException {
    Map<String, Execution> executions = new LinkedHashMap<>();
    try (StockSpark stock = new StockSpark(database)) {
      for (String query : queries) {
        executions.put(query, stock.execution(query));
      }
    }
    return executions;
  }

  List<Verdict> run() throws IOException {
    Map<String, Execution> expected = stockExecutions();
    Map<String, Attempt> attempts = new LinkedHashMap<>();
    try (LockstepSpark lockstep = new LockstepSpark(database, extraSettings)) {
      expected.forEach((query, stock) -> attempts.put(query, attempt(lockstep, query, stock)));
    }
    List<Verdict> verdicts = new ArrayList<>();
    try (StockSpark stock = new StockSpark(database)) {
      for (Map.Entry<String, Attempt> attempt : attempts.entrySet()) {
        verdicts.add(judge(attempt.getKey(), attempt.getValue(), stock));
      }
    }
    return verdicts;
  }

  private Attempt attempt(LockstepSpark lockstep, String query, Execution stock) {
    try {
      String sql = database.sql(query);
      Execution execution = lockstep.execute(sql);
      System.err.printf(
          "%s %s: %d Lockstep joins, %.2f s%n",
          database.title(), query, execution.lockstepJoins(), execution.seconds());
      return new Finished(
          execution,
          timedRuns > 0
              ? lockstep.time(sql, timedRuns)
              : new Times(stock.seconds(), execution.seconds()));
    } catch (Exception failure) {
      System.err.printf("%s %s failed%n", database.title(), query);
      failure.printStackTrace(System.err);
      return new Threw(failure.toString().lines().findFirst().orElseThrow());
    }
  }

  private static Verdict judge(String query, Attempt attempt, StockSpark stock) throws IOException {
    if (attempt instanceof Threw threw) {
      return new Verdict(query, false, threw.exception(), 0, new Times(Double.NaN, Double.NaN));
    }
    Finished finished = (Finished) attempt;
    List<Cells> actual = finished.execution().rows();
    List<Cells> expected = stock.execution(query).rows();
    Optional<String> fault = Optional.empty();
    String agreement = actual.size() + " equal";
    if (actual.size() != expected.size()) {
      fault = Optional.of(actual.size() + " rows, but stock Spark has " + expected.size());
    } else if (!Cells.allMatch(actual, expected)) {
      fault = stock.tieGroups(query).firstMisfit(actual);
      agreement += " up to ties";
    }
    long joins = finished.execution().lockstepJoins();
    return new Verdict(query, fault.isEmpty(), fault.orElse(agreement), joins, finished.times());
  }
}
