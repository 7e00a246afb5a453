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
    if (event instanceof TestSucceeded) {
      tally.passed.incrementAndGet();
    } else if (event instanceof TestCanceled || event instanceof TestIgnored) {
      tally.skipped.incrementAndGet();
    } else if (event instanceof TestFailed failed) {
      fail(failed.testName(), failed.message(), failed.throwable());
    } else if (event instanceof SuiteAborted aborted) {
      fail("the whole suite", aborted.message(), aborted.throwable());
    } else if (event instanceof RunAborted aborted) {
      fail("the whole run", aborted.message(), aborted.throwable());
    }
  }

  private void fail(String test, String message, Option<Throwable> thrown) {
    tally.fail(test, thrown.isDefined() ? thrown.get() : new IllegalStateException(message));
  }
}
