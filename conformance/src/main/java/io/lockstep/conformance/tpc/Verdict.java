package io.lockstep.conformance.tpc;

import io.lockstep.conformance.tpc.LockstepSpark.Times;
import java.util.List;
import java.util.Locale;

/** How a query fared: one line of the report. */
record Verdict(String query, boolean passed, String rows, long lockstepJoins, Times times) {
  static final String HEADER =
      """
      | Query | Lockstep joins | Spark (s) | Lockstep (s) | Speed-up | Rows |
      | --- | ---: | ---: | ---: | ---: | --- |\
      """;

  static Verdict total(String title, List<Verdict> verdicts) {
    long passed = verdicts.stream().filter(Verdict::passed).count();
    return new Verdict(
        "**%s**".formatted(title),
        passed == verdicts.size(),
        passed + " of " + verdicts.size() + " agree",
        verdicts.stream().mapToLong(Verdict::lockstepJoins).sum(),
        new Times(
            verdicts.stream().mapToDouble(each -> each.times().off()).sum(),
            verdicts.stream().mapToDouble(each -> each.times().on()).sum()));
  }

  String markdown() {
    return String.format(
        Locale.ROOT,
        "| %s | %d | %.2f | %.2f | %.2fx | %s%s |",
        query,
        lockstepJoins,
        times.off(),
        times.on(),
        times.off() / times.on(),
        passed ? "" : "FAILED: ",
        rows);
  }
}
