package io.lockstep.benchmarks.query;

import io.lockstep.benchmarks.workload.Lane;
import io.lockstep.benchmarks.workload.Workload;
import io.lockstep.benchmarks.workload.Workloads;
import io.lockstep.examples.support.Options;
import java.nio.file.Path;
import java.util.List;

/** What to measure, from the {@code workloads.*} system properties. */
record Settings(Path data, List<Workload> workloads, int warmups, int runs) {
  Settings {
    if (warmups < 0 || runs < 1) {
      throw new IllegalArgumentException(
          "workloads.warmups must be at least 0, and workloads.runs at least 1");
    }
  }

  static Settings fromProperties() {
    double scale = Double.parseDouble(Options.text("workloads.scale", "1"));
    return new Settings(
        Options.directory("workloads.data"),
        Options.select(
            "workloads.select",
            Workloads.at(scale),
            workload -> List.of(workload.name(), workload.group())),
        Integer.parseInt(Options.text("workloads.warmups", "2")),
        Integer.parseInt(Options.text("workloads.runs", "3")));
  }

  Workload workload(String name) {
    return workloads.stream().filter(each -> each.name().equals(name)).findFirst().orElseThrow();
  }

  List<Lane> lanes() {
    return workloads.stream().flatMap(workload -> workload.lanes().stream()).distinct().toList();
  }

  List<Lane> missingLanes() {
    return lanes().stream().filter(lane -> !lane.table(data).isComplete()).toList();
  }
}
