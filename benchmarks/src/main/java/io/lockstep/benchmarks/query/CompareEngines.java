package io.lockstep.benchmarks.query;

import io.lockstep.benchmarks.workload.Lane;
import io.lockstep.benchmarks.workload.Workload;
import io.lockstep.examples.support.LocalSpark;
import io.lockstep.examples.support.Options;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.apache.spark.sql.SparkSession;

/** Writes any missing tables, times the engines, and prints the comparison. */
public final class CompareEngines {
  private CompareEngines() {}

  public static void main(String[] args) throws IOException, InterruptedException {
    Settings settings = Settings.fromProperties();
    List<Engine> engines = Engine.selected();
    Path output = Files.createDirectories(Options.directory("workloads.output"));
    writeMissingLanes(settings);

    Comparison comparison =
        new Comparison(engines, settings.workloads(), measure(engines, settings, output));
    System.out.println();
    System.out.println(new Report(comparison).markdown());
    Files.writeString(output.resolve("speed-ups.svg"), new Chart(comparison).svg());
    List<String> failures = comparison.failures();
    failures.forEach(failure -> System.out.println("FAILED " + failure));
    System.exit(failures.isEmpty() ? 0 : 1);
  }

  /** The engines take turns on each workload, since a shared machine's speed drifts in minutes. */
  private static List<Measurement> measure(List<Engine> engines, Settings settings, Path output)
      throws IOException, InterruptedException {
    Map<Engine, EngineProcess> processes = new LinkedHashMap<>();
    for (Engine engine : engines) {
      processes.put(engine, new EngineProcess(engine, output));
    }
    List<Measurement> measurements = new ArrayList<>();
    for (Workload workload : settings.workloads()) {
      for (Map.Entry<Engine, EngineProcess> turn : processes.entrySet()) {
        if (turn.getKey().limit(workload).isEmpty()) {
          turn.getValue().measure(workload).ifPresent(measurements::add);
        }
      }
    }
    for (EngineProcess process : processes.values()) {
      process.stop();
    }
    return measurements;
  }

  private static void writeMissingLanes(Settings settings) throws IOException {
    List<Lane> missing = settings.missingLanes();
    if (missing.isEmpty()) {
      return;
    }
    System.err.printf("Writing %d tables to %s%n", missing.size(), settings.data());
    try (SparkSession spark = LocalSpark.start(Map.of())) {
      for (Lane lane : missing) {
        lane.table(settings.data()).write(lane.queries().stream().map(spark::sql).toList());
      }
    }
  }
}
