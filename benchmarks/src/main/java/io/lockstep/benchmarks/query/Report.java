package io.lockstep.benchmarks.query;

import static java.util.stream.Collectors.groupingBy;
import static java.util.stream.Collectors.joining;
import static java.util.stream.Collectors.toList;

import io.lockstep.benchmarks.workload.Workload;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.function.ToDoubleFunction;
import java.util.stream.Stream;

/** A Markdown table of seconds and of Lockstep's speed-ups, with geometric means for each group. */
final class Report {
  /** A column's value is NaN where it was not measured, and so is any mean that includes it. */
  private record Column(String title, String unit, ToDoubleFunction<Workload> value) {}

  private final Comparison comparison;
  private final List<Column> columns = new ArrayList<>();

  Report(Comparison comparison) {
    this.comparison = comparison;
    for (Engine engine : comparison.engines()) {
      columns.add(
          new Column(
              engine.title() + " (s)", "", each -> comparison.fastest(each, engine::equals)));
    }
    if (comparison.engines().contains(Engine.SPARK)) {
      columns.add(
          new Column(
              "Against tuned Spark", "x", each -> comparison.speedUp(each, Engine.SPARK::equals)));
    }
    columns.add(new Column("Against the fastest peer", "x", comparison::speedUp));
    if (comparison.engines().contains(Engine.DUCKDB)) {
      columns.add(new Column("Times a bare scan", "x", this::overScan));
    }
  }

  String markdown() {
    StringBuilder table = new StringBuilder();
    table.append(line("Workload", columns.stream().map(Column::title)));
    table.append(line("---", columns.stream().map(column -> "---:")));
    comparison.workloads().stream()
        .collect(groupingBy(Workload::group, LinkedHashMap::new, toList()))
        .forEach((group, workloads) -> {
          workloads.forEach(each -> table.append(means(each.name(), List.of(each))));
          table.append(means("**" + group + ", geometric mean**", workloads));
        });
    return table + limits();
  }

  private String limits() {
    StringBuilder notes = new StringBuilder();
    for (Engine engine : comparison.engines()) {
      for (Workload workload : comparison.workloads()) {
        String subject = "\n- " + engine.title() + " does not run " + workload.name() + ": ";
        engine.limit(workload).ifPresent(reason -> notes.append(subject).append(reason));
      }
    }
    return notes.toString();
  }

  private double overScan(Workload workload) {
    return comparison.fastest(workload, Engine.LOCKSTEP::equals)
        / comparison.find(workload, Engine.DUCKDB).map(Measurement::scanSeconds).orElse(Double.NaN);
  }

  private String means(String label, List<Workload> workloads) {
    return line(label, columns.stream().map(column -> mean(column, workloads)));
  }

  private static String mean(Column column, List<Workload> workloads) {
    double mean =
        Math.exp(
            workloads.stream().mapToDouble(column.value()).map(Math::log).average().orElseThrow());
    return Double.isNaN(mean) ? "-" : String.format(Locale.ROOT, "%.2f%s", mean, column.unit());
  }

  private static String line(String label, Stream<String> cells) {
    return cells.collect(joining(" | ", "| " + label + " | ", " |\n"));
  }
}
