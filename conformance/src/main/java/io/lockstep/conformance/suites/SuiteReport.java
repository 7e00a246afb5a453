package io.lockstep.conformance.suites;

import java.io.IOException;
import java.io.PrintStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;

/** A line for each suite as it ends, then the failures and the totals. */
final class SuiteReport {
  private final PrintStream console;
  private final ExcusedFailures excused;
  private final List<Tally> tallies = new ArrayList<>();

  SuiteReport(PrintStream console, ExcusedFailures excused) {
    this.console = console;
    this.excused = excused;
    console.println("| Suite | Passed | Skipped | Excused | Failed | Lockstep joins | Seconds |");
    console.println("| --- | ---: | ---: | ---: | ---: | ---: | ---: |");
  }

  void add(Tally tally, long seconds) {
    tallies.add(tally);
    printLine(tally.suite, List.of(tally), seconds);
  }

  long lockstepJoins() {
    return lockstepJoins(tallies);
  }

  /** Ends the report, leaves its details in {@code directory}, and says whether all is well. */
  boolean finish(Path directory, long seconds) throws IOException {
    printLine("**Total**", tallies, seconds);
    console.println();
    for (Tally tally : tallies) {
      for (String line : excused.unused(tally.suite, tally.failures)) {
        console.println("No longer fails there: " + line);
      }
    }
    List<Failure> unexpected =
        failures(tallies).stream().filter(each -> !excused.excuses(each)).toList();
    for (Failure failure : unexpected) {
      console.printf("FAILED, %s: %s%n", failure.kind(), failure.key());
      console.printf("    %.200s%n", failure.detail().lines().findFirst().orElse(""));
    }
    Files.write(
        directory.resolve("unexpected.txt"),
        unexpected.stream().map(failure -> failure.key() + " | ").toList());
    Files.write(
        directory.resolve("failures.txt"),
        failures(tallies).stream()
            .map(each -> "=== %s: %s%n%s".formatted(each.kind(), each.key(), each.detail()))
            .toList());
    console.println("Stack traces and logs are in " + directory);
    return unexpected.isEmpty();
  }

  private void printLine(String title, List<Tally> of, long seconds) {
    long excusedCount = failures(of).stream().filter(excused::excuses).count();
    console.printf(
        "| %s | %d | %d | %d | %d | %d | %d |%n",
        title,
        of.stream().mapToLong(tally -> tally.passed.get()).sum(),
        of.stream().mapToLong(tally -> tally.skipped.get()).sum(),
        excusedCount,
        failures(of).size() - excusedCount,
        lockstepJoins(of),
        seconds);
  }

  private static long lockstepJoins(List<Tally> of) {
    return of.stream().mapToLong(tally -> tally.lockstepJoins.get()).sum();
  }

  private static List<Failure> failures(List<Tally> of) {
    return of.stream().flatMap(tally -> tally.failures.stream()).toList();
  }
}
