package io.lockstep.conformance.suites;

import org.scalatest.Reporter;
import org.scalatest.events.Event;
import org.scalatest.events.RunAborted;
import org.scalatest.events.SuiteAborted;
import org.scalatest.events.TestCanceled;
import org.scalatest.events.TestFailed;
import org.scalatest.events.TestIgnored;
import org.scalatest.events.TestSucceeded;
import scala.Option;

/** Tallies ScalaTest's outcomes. */
public final class TestReporter implements Reporter {
  private final Tally tally = Tally.current();

  @Override
  public void apply(Event event) {
    switch (event) {
      case TestSucceeded _ -> tally.passed.incrementAndGet();
      case TestCanceled _, TestIgnored _ -> tally.skipped.incrementAndGet();
      case TestFailed failed -> fail(failed.testName(), failed.message(), failed.throwable());
      case SuiteAborted aborted -> fail("the whole suite", aborted.message(), aborted.throwable());
      case RunAborted aborted -> fail("the whole run", aborted.message(), aborted.throwable());
      default -> {}
    }
  }

  private void fail(String test, String message, Option<Throwable> thrown) {
    tally.fail(test, thrown.isDefined() ? thrown.get() : new IllegalStateException(message));
  }
}
