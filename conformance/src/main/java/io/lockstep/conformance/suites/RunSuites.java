package io.lockstep.conformance.suites;

import io.lockstep.examples.support.Options;
import java.io.IOException;
import java.io.PrintStream;
import java.nio.charset.StandardCharsets;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import org.apache.commons.io.FileUtils;
import org.scalatest.tools.Runner;

/**
 * Runs the suites that {@code suites.select} names, one after another in this JVM. The working
 * directory stands in for a checkout of Spark.
 */
public final class RunSuites {
  private RunSuites() {}

  public static void main(String[] args) throws IOException, ClassNotFoundException {
    List<SparkSuite> suites =
        Options.select("suites.select", SparkSuite.ALL, each -> List.of(each.name(), each.group()));
    boolean stock = Boolean.getBoolean("suites.stock");
    Path home = Path.of("").toAbsolutePath();
    // A run that was killed leaves tables whose names the tests need again.
    FileUtils.deleteDirectory(home.resolve("spark-warehouse").toFile());
    SparkTestSettings.install(home, !stock);

    // The tests print plans and tables.
    PrintStream console = System.out;
    System.setOut(new PrintStream(home.resolve("stdout.log").toFile(), StandardCharsets.UTF_8));

    SuiteReport report =
        new SuiteReport(console, stock ? new ExcusedFailures(List.of()) : ExcusedFailures.load());
    long start = System.nanoTime();
    for (SparkSuite suite : suites) {
      long suiteStart = System.nanoTime();
      Tally tally = run(suite);
      report.add(tally, secondsSince(suiteStart));
    }
    boolean passed = report.finish(home, secondsSince(start));
    if (!stock && report.lockstepJoins() == 0) {
      console.println("FAILED: Lockstep took no join, so the run proves nothing");
      passed = false;
    }
    System.exit(passed ? 0 : 1);
  }

  private static Tally run(SparkSuite suite) {
    Tally tally = Tally.begin(suite.name());
    List<String> arguments = new ArrayList<>(List.of("-C", TestReporter.class.getName()));
    arguments.addAll(suite.runnerArguments());
    Runner.run(arguments.toArray(String[]::new));
    if (tally.queries.get() == 0) {
      tally.fail(
          "the whole suite",
          new IllegalStateException("No query ran in a session with our settings"));
    }
    return tally;
  }

  private static long secondsSince(long nanoTime) {
    return Duration.ofNanos(System.nanoTime() - nanoTime).toSeconds();
  }
}
