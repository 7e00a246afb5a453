package io.lockstep.conformance.tpc;

import io.lockstep.examples.support.Options;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;

/** Checks the queries that the {@code tpc.*} system properties select, and prints the report. */
public final class CompareQueries {
  private CompareQueries() {}

  public static void main(String[] args) throws IOException {
    if (Boolean.getBoolean("tpc.stockOnly")) {
      for (DatabaseCheck check : selectedChecks()) {
        check.stockExecutions();
      }
      return;
    }
    List<Verdict> all = new ArrayList<>();
    List<String> slow = new ArrayList<>();
    for (DatabaseCheck check : selectedChecks()) {
      List<Verdict> verdicts = check.run();
      System.out.printf("%n### %s%n%n%s%n", check.database().title(), Verdict.HEADER);
      verdicts.forEach(verdict -> System.out.println(verdict.markdown()));
      List<Verdict> joined = verdicts.stream().filter(each -> each.lockstepJoins() > 0).toList();
      System.out.println(Verdict.total("With a Lockstep join", joined).markdown());
      System.out.println(Verdict.total("Total", verdicts).markdown());
      verdicts.stream()
          .filter(each -> check.timedRuns() > 0 && each.times().tooSlow())
          .forEach(each -> slow.add(check.database().title() + " " + each.query()));
      all.addAll(verdicts);
    }
    Verdict total = Verdict.total("Total", all);
    System.out.printf("%n### All%n%n%s%n%s%n", Verdict.HEADER, total.markdown());
    if (total.lockstepJoins() == 0) {
      System.out.println("FAILED: Lockstep took no join, so the run proves nothing");
    }
    slow.forEach(query -> System.out.println("FAILED: over 10% slower with Lockstep: " + query));
    System.exit(total.passed() && total.lockstepJoins() > 0 && slow.isEmpty() ? 0 : 1);
  }

  private static List<DatabaseCheck> selectedChecks() {
    List<Suite> suites =
        Options.select("tpc.suites", List.of(Suite.values()), suite -> List.of(suite.id()));
    List<String> layouts =
        Options.select("tpc.layouts", List.of(Database.PLAIN, Database.BUCKETED), List::of);
    List<String> queries =
        Options.select(
            "tpc.queries",
            suites.stream().flatMap(each -> each.queries().stream()).toList(),
            List::of);
    double scale = Double.parseDouble(Options.text("tpc.scale", "1"));
    List<DatabaseCheck> checks = new ArrayList<>();
    for (Suite suite : suites) {
      for (String layout : layouts) {
        checks.add(
            new DatabaseCheck(
                new Database(Options.directory("tpc.data"), suite, scale, layout),
                suite.queries().stream().filter(queries::contains).toList(),
                Options.settings("tpc.conf"),
                Integer.parseInt(Options.text("tpc.runs", "0"))));
      }
    }
    return checks.stream().filter(check -> !check.queries().isEmpty()).toList();
  }
}
