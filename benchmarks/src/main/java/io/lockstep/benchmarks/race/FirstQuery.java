package io.lockstep.benchmarks.race;

import io.lockstep.benchmarks.workload.Workload;
import io.lockstep.benchmarks.workload.Workloads;
import io.lockstep.examples.support.LocalSpark;
import io.lockstep.examples.support.Plans;
import java.io.IOException;
import java.lang.management.ManagementFactory;
import java.nio.charset.StandardCharsets;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.SparkSession;

/** Times the start of a session and its first query, each time in a new JVM. */
public final class FirstQuery {
  private static final int TURNS = 5;
  private static final double MOST_SLOWER = 1.1;

  private FirstQuery() {}

  /**
   * Takes a workload, its scale, the data's folder, and whether to use Lockstep. Prints both times.
   */
  public static void main(String[] args) throws IOException {
    Workload workload = Workloads.named(args[0], Double.parseDouble(args[1]));
    boolean enabled = Boolean.parseBoolean(args[3]);
    long start = System.nanoTime();
    try (SparkSession spark = LocalSpark.start(enabled ? LocalSpark.WITH_LOCKSTEP : Map.of())) {
      spark.conf().set("spark.sql.autoBroadcastJoinThreshold", -1);
      workload.lanes().forEach(lane -> lane.table(Path.of(args[2])).register(spark));
      long ready = System.nanoTime();
      Dataset<Row> query = spark.sql(workload.sql());
      query.collectAsList();
      long end = System.nanoTime();
      JoinTargets.checkJoins(Plans.joins(query), enabled);
      System.out.println((end - ready) / 1e9 + " " + (end - start) / 1e9);
    }
  }

  /** The workload's tables must exist. */
  static List<Target> measure(String workload, double scale, Path data) throws IOException {
    double[][][] seconds = new double[2][2][TURNS];
    for (int turn = 0; turn < TURNS; turn++) {
      for (int side = 0; side < 2; side++) {
        String[] times =
            launch(workload, "" + scale, data.toString(), "" + (side == 0)).split(" ", 2);
        seconds[0][side][turn] = Double.parseDouble(times[0]);
        seconds[1][side][turn] = Double.parseDouble(times[1]);
      }
    }
    return List.of(
        Race.ofMedians(seconds[0][0], seconds[0][1])
            .target(workload + ", the first query of a JVM", "stock Spark", MOST_SLOWER),
        Race.ofMedians(seconds[1][0], seconds[1][1])
            .target("The same, with the start of the session", "stock Spark", MOST_SLOWER));
  }

  private static String launch(String... arguments) throws IOException {
    List<String> command = new ArrayList<>();
    command.add(Path.of(System.getProperty("java.home"), "bin", "java").toString());
    command.addAll(ManagementFactory.getRuntimeMXBean().getInputArguments());
    command.addAll(
        List.of("-classpath", System.getProperty("java.class.path"), FirstQuery.class.getName()));
    command.addAll(List.of(arguments));
    Process child =
        new ProcessBuilder(command).redirectError(ProcessBuilder.Redirect.INHERIT).start();
    return new String(child.getInputStream().readAllBytes(), StandardCharsets.UTF_8).strip();
  }
}
