package io.lockstep.benchmarks.table;

import java.util.Locale;

/** A figure, what it is compared with, and the greatest ratio between them that passes. */
record Target(
    String name, String unit, double measured, String against, double baseline, double limit) {
  static final String HEADER =
      "| Measure | Lockstep table | Against | | Ratio | Limit | |\n|---|---|---|---|---|---|---|";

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
}
