package io.lockstep.benchmarks.kernel;

import java.util.LinkedHashMap;
import java.util.Map;
import java.util.TreeMap;
import org.openjdk.jmh.infra.BenchmarkParams;
import org.openjdk.jmh.results.RunResult;
import org.openjdk.jmh.runner.Runner;
import org.openjdk.jmh.runner.RunnerException;
import org.openjdk.jmh.runner.options.CommandLineOptionException;
import org.openjdk.jmh.runner.options.CommandLineOptions;

/** Runs the JMH benchmarks, with JMH's own arguments, and prints the ratios. */
public final class KernelBenchmarks {
  private KernelBenchmarks() {}

  public static void main(String[] args) throws RunnerException, CommandLineOptionException {
    Map<String, Map<String, Double>> scores = new LinkedHashMap<>();
    for (RunResult result : new Runner(new CommandLineOptions(args)).run()) {
      BenchmarkParams params = result.getParams();
      String join = params.getBenchmark().substring(params.getBenchmark().lastIndexOf('.') + 1);
      scores
          .computeIfAbsent(
              params.getParam("keys") + " | " + params.getParam("lanes"), row -> new TreeMap<>())
          .put(join, result.getPrimaryResult().getScore());
    }
    System.out.println("\nMillions of input items a second\n");
    System.out.println("| Keys | K | Heap | Step | Lockstep | Against heap | Against step |");
    System.out.println("|---|--:|--:|--:|--:|--:|--:|");
    scores.forEach(KernelBenchmarks::print);
  }

  private static void print(String row, Map<String, Double> scores) {
    double heap = scores.getOrDefault("heap", Double.NaN);
    double step = scores.getOrDefault("step", Double.NaN);
    double lockstep = scores.getOrDefault("lockstep", Double.NaN);
    System.out.printf(
        "| %s | %.0f | %.0f | %.0f | %.1fx | %.1fx |%n",
        row, heap, step, lockstep, lockstep / heap, lockstep / step);
  }
}
