package io.lockstep.benchmarks.race;

import io.lockstep.benchmarks.timing.Jvm;
import io.lockstep.benchmarks.timing.Times;
import io.lockstep.benchmarks.workload.Workload;
import io.lockstep.benchmarks.workload.Workloads;
import io.lockstep.examples.support.LocalSpark;
import io.lockstep.examples.support.Plans;
import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Path;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.SparkSession;

/** Times the start of a session and its first query, each time in a new JVM. */
public final class FirstQuery {
  private static final int TURNS = 5;
  private static final double MOST_SLOWER = 1.1;

  private FirstQuery() {}

  /**
   * Takes a workload, its scale, the data's folder, and whether to use Lockstep. Prints both times
   * and the answer.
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
      List<Row> answer = query.collectAsList();
      long end = System.nanoTime();
      JoinTargets.checkJoins(Plans.joins(query), enabled);
      System.out.println((end - ready) / 1e9 + " " + (end - start) / 1e9 + " " + answer);
    }
  }

  /** The workload's tables must exist. */
  static List<Target> measure(String workload, double scale, Path data) throws IOException {
    List<Times> queries = List.of(new Times(), new Times());
    List<Times> sessions = List.of(new Times(), new Times());
    Set<String> answers = new LinkedHashSet<>();
    for (int turn = 0; turn < TURNS; turn++) {
      for (int side = 0; side < 2; side++) {
        String[] printed =
            launch(workload, "" + scale, data.toString(), "" + (side == 0)).split(" ", 3);
        queries.get(side).add(Double.parseDouble(printed[0]));
        sessions.get(side).add(Double.parseDouble(printed[1]));
        answers.add(printed[2]);
      }
    }
    Race.requireOne(answers);
    return List.of(
        new Race(queries.getFirst().median(0), queries.get(1).median(0))
            .target(workload + ", the first query of a JVM", "stock Spark", MOST_SLOWER),
        new Race(sessions.getFirst().median(0), sessions.get(1).median(0))
            .target("The same, with the start of the session", "stock Spark", MOST_SLOWER));
  }

  private static String launch(String... arguments) throws IOException {
    List<String> command = Jvm.options();
    command.add(0, Jvm.executable());
    command.add(FirstQuery.class.getName());
    command.addAll(List.of(arguments));
    Process child =
        new ProcessBuilder(command).redirectError(ProcessBuilder.Redirect.INHERIT).start();
    String printed = new String(child.getInputStream().readAllBytes(), StandardCharsets.UTF_8);
    if (child.onExit().join().exitValue() != 0) {
      throw new IllegalStateException("The first query failed: " + List.of(arguments));
    }
    return printed.strip();
  }
}
