package io.lockstep.benchmarks.query;

import io.lockstep.benchmarks.workload.Lane;
import io.lockstep.examples.support.LocalSpark;
import io.lockstep.examples.support.Options;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import org.apache.spark.sql.SparkSession;

/** Writes any missing tables, times each engine in turn, and prints the comparison. */
public final class CompareEngines {
  private CompareEngines() {}

  public static void main(String[] args) throws IOException, InterruptedException {
    Settings settings = Settings.fromProperties();
    List<Engine> engines = Engine.selected();
    Path output = Options.directory("workloads.output");
    EngineLauncher launcher = new EngineLauncher(output);
    writeMissingLanes(settings);

    List<Measurement> measurements = new ArrayList<>();
    for (Engine engine : engines) {
      measurements.addAll(launcher.measure(engine));
    }
    Comparison comparison = new Comparison(engines, settings.workloads(), measurements);
    System.out.println();
    System.out.println(new Report(comparison).markdown());
    Files.writeString(output.resolve("speed-ups.svg"), new Chart(comparison).svg());
    List<String> failures = comparison.failures();
    failures.forEach(failure -> System.out.println("FAILED " + failure));
    System.exit(failures.isEmpty() ? 0 : 1);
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
