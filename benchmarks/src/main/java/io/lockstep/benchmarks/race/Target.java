package io.lockstep.benchmarks.race;

import java.util.List;
import java.util.Locale;

/** A figure, what it is compared with, and the greatest ratio between them that passes. */
record Target(
    String name, String unit, double measured, String against, double baseline, double limit) {
  static final String HEADER =
      "| Measure | Lockstep | Against | | Ratio | Limit | |\n|---|---|---|---|---|---|---|";

  boolean isMet() {
    return measured <= baseline * limit;
  }

  String asRow() {
    return String.format(
        Locale.ROOT,
        "| %s | %.2f %s | %s | %.2f %s | %.2f | %.2f | %s |",
        name,
        measured,
        unit,
        against,
        baseline,
        unit,
        measured / baseline,
        limit,
        isMet() ? "met" : "MISSED");
  }

  /** Prints the figures, and ends the JVM with a failure if one is missed. */
  static void report(List<Target> targets) {
    System.out.println(HEADER);
    targets.forEach(target -> System.out.println(target.asRow()));
    System.exit(targets.stream().allMatch(Target::isMet) ? 0 : 1);
  }
}
