package io.lockstep.benchmarks.query;

import static java.util.stream.Collectors.joining;

import com.fasterxml.jackson.databind.ObjectMapper;
import io.lockstep.benchmarks.timing.Times;
import io.lockstep.benchmarks.workload.Lane;
import io.lockstep.benchmarks.workload.Workload;
import io.lockstep.examples.support.StoredTable;
import java.math.BigDecimal;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;

/**
 * Times the one engine that {@code workloads.engines} names, in this JVM. It replies with an empty
 * line when it is ready, and to each workload's name on its input with a measurement in JSON, or an
 * empty line if that failed.
 */
public final class TimeEngine {
  /** Starts each reply. */
  static final String REPLY = "reply: ";

  private TimeEngine() {}

  public static void main(String[] args) throws SQLException {
    Engine engine = Engine.selected().getFirst();
    Settings settings = Settings.fromProperties();
    try (Session session = engine.start()) {
      for (Lane lane : settings.lanes()) {
        session.register(lane.table(settings.data()));
      }
      IO.println(REPLY);
      for (String name = IO.readln(); name != null; name = IO.readln()) {
        IO.println(REPLY + reply(engine, session, settings.workload(name), settings));
      }
    }
    System.exit(0);
  }

  private static String reply(
      Engine engine, Session session, Workload workload, Settings settings) {
    try {
      return new ObjectMapper().writeValueAsString(measure(engine, session, workload, settings));
    } catch (Exception failure) {
      // The missing measurement fails the run; the other workloads are still worth having.
      System.err.println(engine.id() + " failed on " + workload.name());
      failure.printStackTrace(System.err);
      return "";
    }
  }

  private static Measurement measure(
      Engine engine, Session session, Workload workload, Settings settings) throws SQLException {
    Set<String> answers = new LinkedHashSet<>();
    Times times = new Times();
    int runs = settings.warmups() + settings.runs();
    StoredTable written =
        new StoredTable(Workload.WRITTEN, settings.data().resolve(Workload.WRITTEN), List.of());
    List<String> joins = List.of();
    for (int run = 1; run <= runs; run++) {
      List<String> row = new ArrayList<>();
      if (workload.check().isEmpty()) {
        times.time(() -> row.addAll(session.collect(workload.sql())));
      } else {
        times.time(() -> session.write(workload.sql(), written.directory()));
      }
      joins = run == runs ? session.lastJoins().stream().distinct().toList() : joins;
      if (workload.check().isPresent()) {
        session.register(written);
        row.addAll(session.collect(workload.check().get()));
      }
      answers.add(row.stream().map(TimeEngine::canonical).collect(joining(", ")));
    }
    double median = times.median(settings.warmups());
    System.err.printf(
        "%-10s %-15s %6.2f s  runs: %s  %s%n", engine.id(), workload.name(), median, times, joins);
    double scan = engine == Engine.DUCKDB ? bareScan(session, workload, settings) : Double.NaN;
    return new Measurement(engine, workload.name(), median, scan, List.copyOf(answers), joins);
  }

  private static double bareScan(Session session, Workload workload, Settings settings)
      throws SQLException {
    Times times = new Times();
    List<String> scans = workload.bareScans();
    for (int run = 0; run < settings.runs(); run++) {
      times.time(() -> {
        for (String sql : scans) {
          session.collect(sql);
        }
      });
    }
    return times.median(0);
  }

  /** The engines give a sum different types and scales, so numbers are compared by value. */
  private static String canonical(String number) {
    return number.equals("null")
        ? number
        : new BigDecimal(number).stripTrailingZeros().toPlainString();
  }
}
