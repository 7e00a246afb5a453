package io.lockstep.conformance.suites;

import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.util.List;
import org.apache.commons.io.IOUtils;

/** The checked-in list of tests that fail only on the shape of a plan, or on the order of ties. */
record ExcusedFailures(List<String> lines) {
  static ExcusedFailures load() throws IOException {
    String text = IOUtils.resourceToString("/plan-shape-failures.txt", StandardCharsets.UTF_8);
    return new ExcusedFailures(text.lines().toList());
  }

  boolean excuses(Failure failure) {
    return (failure.kind() == Failure.Kind.ASSERTION || failure.kind() == Failure.Kind.ROW_ORDER)
        && lines.stream().anyMatch(line -> givesReason(line, failure));
  }

  /** The lines about a suite that match none of its failures. */
  List<String> unused(String suite, List<Failure> failures) {
    return lines.stream()
        .filter(line -> line.startsWith(suite + " | "))
        .filter(line -> failures.stream().noneMatch(failure -> givesReason(line, failure)))
        .toList();
  }

  private static boolean givesReason(String line, Failure failure) {
    return line.strip().startsWith(failure.key() + " | ");
  }
}
