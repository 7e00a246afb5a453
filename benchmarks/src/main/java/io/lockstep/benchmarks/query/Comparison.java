package io.lockstep.benchmarks.query;

import io.lockstep.benchmarks.workload.Workload;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.function.Predicate;

/** The measurements of one run, and whether they can be trusted. */
record Comparison(List<Engine> engines, List<Workload> workloads, List<Measurement> measurements) {
  List<Measurement> on(Workload workload) {
    return measurements.stream().filter(each -> each.workload().equals(workload.name())).toList();
  }

  Optional<Measurement> find(Workload workload, Engine engine) {
    return on(workload).stream().filter(each -> each.engine() == engine).findFirst();
  }

  /** The least seconds of those engines, or NaN. */
  double fastest(Workload workload, Predicate<Engine> among) {
    return on(workload).stream()
        .filter(measurement -> among.test(measurement.engine()))
        .mapToDouble(Measurement::seconds)
        .min()
        .orElse(Double.NaN);
  }

  double speedUp(Workload workload, Predicate<Engine> peers) {
    return fastest(workload, peers) / fastest(workload, Engine.LOCKSTEP::equals);
  }

  /** Against the fastest peer. */
  double speedUp(Workload workload) {
    return speedUp(workload, engine -> engine != Engine.LOCKSTEP);
  }

  List<String> failures() {
    List<String> failures = new ArrayList<>();
    for (Workload workload : workloads) {
      for (Engine engine : engines) {
        String subject = workload.name() + ": " + engine.title();
        Optional<Measurement> measurement = find(workload, engine);
        if (measurement.isEmpty() && engine.limit(workload).isEmpty()) {
          failures.add(subject + " gave no result");
        } else if (measurement.isPresent() && !measurement.get().usedOwnOperator()) {
          failures.add(subject + " joined with " + measurement.get().joins());
        }
      }
      if (on(workload).stream().flatMap(each -> each.answers().stream()).distinct().count() > 1) {
        failures.add(
            workload.name()
                + ": the answers differ: "
                + on(workload).stream().map(each -> each.engine().id() + each.answers()).toList());
      }
    }
    return failures;
  }
}
