package io.lockstep.benchmarks.kernel;

import java.util.Collection;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.TreeMap;
import java.util.stream.Collectors;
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
    Map<String, Map<String, Double>> merges = new LinkedHashMap<>();
    Map<String, Map<Integer, Double>> tables = new LinkedHashMap<>();
    for (RunResult result : new Runner(new CommandLineOptions(args)).run()) {
      BenchmarkParams params = result.getParams();
      String method = params.getBenchmark().substring(params.getBenchmark().lastIndexOf('.') + 1);

      if (params.getBenchmark().startsWith(MergeBenchmark.class.getName())) {
        merges.put(
            params.getParam("keys") + " | " + params.getParam("lanes"),
            Turns.medians(MergeBenchmark.JOINS, result));
      } else {
        int rows = Integer.parseInt(params.getParam("rows"));
        boolean isProbe = method.equals("probe");
        Map<String, Double> scores =
            Turns.medians(isProbe ? HashBenchmark.PROBED : HashBenchmark.BUILDS, result);
        scores.forEach((table, score) ->
            tables
                .computeIfAbsent(method + " | " + table, row -> new TreeMap<>())
                .put(rows, (isProbe ? HashBenchmark.PROBES : rows) / score));
      }
    }
    if (!merges.isEmpty()) {
      System.out.println("\nMillions of input items a second\n");
      System.out.println("| Keys | K | Heap | Step | Lockstep | Against heap | Against step |");
      System.out.println("|---|--:|--:|--:|--:|--:|--:|");
      merges.forEach(KernelBenchmarks::print);
    }
    tables.values().stream()
        .findFirst()
        .ifPresent(bySize -> {
          System.out.println("\nMillions of keys a second\n");
          System.out.println("| | Table, threads |" + cells(bySize.keySet(), " %,d rows |"));
          System.out.println("|---|---|" + cells(bySize.keySet(), "--:|"));
        });
    tables.forEach(
        (row, bySize) -> System.out.println("| " + row + " |" + cells(bySize.values(), " %.1f |")));
  }

  private static String cells(Collection<?> values, String format) {
    return values.stream().map(format::formatted).collect(Collectors.joining());
  }

  private static void print(String row, Map<String, Double> scores) {
    double heap = scores.getOrDefault("heap", Double.NaN);
    double step = scores.getOrDefault("step", Double.NaN);
    double lockstep = scores.getOrDefault("lockstep", Double.NaN);
    System.out.printf(
        "| %s | %.0f | %.0f | %.0f | %.2fx | %.2fx |%n",
        row, heap, step, lockstep, lockstep / heap, lockstep / step);
  }
}
