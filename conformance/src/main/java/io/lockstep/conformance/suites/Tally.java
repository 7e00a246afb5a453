package io.lockstep.conformance.suites;

import java.util.List;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.atomic.AtomicLong;

/** What happened while one suite ran. */
final class Tally {
  /** Spark and ScalaTest build their listeners by class name, so those can meet only here. */
  private static volatile Tally current = new Tally("");

  final String suite;
  final AtomicLong passed = new AtomicLong();
  final AtomicLong skipped = new AtomicLong();
  final AtomicLong queries = new AtomicLong();
  final AtomicLong lockstepJoins = new AtomicLong();
  final List<Failure> failures = new CopyOnWriteArrayList<>();

  private Tally(String suite) {
    this.suite = suite;
  }

  static Tally begin(String suite) {
    current = new Tally(suite);
    return current;
  }

  static Tally current() {
    return current;
  }

  void fail(String test, Throwable thrown) {
    failures.add(Failure.of(suite, test, thrown));
  }
}
