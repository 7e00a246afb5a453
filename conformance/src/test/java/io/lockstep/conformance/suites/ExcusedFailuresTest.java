package io.lockstep.conformance.suites;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.List;
import org.junit.jupiter.api.Test;

final class ExcusedFailuresTest {
  private static final StackTraceElement ENGINE =
      new StackTraceElement("io.lockstep.Join", "next", "Join.java", 3);

  private final ExcusedFailures list =
      new ExcusedFailures(List.of("JoinSuite | plans | JoinSuite.scala:7 | looks for a class"));

  @Test
  void excusesOnlyTheListedAssertion() {
    assertThat(list.excuses(failure("0 did not equal 1", line(7)))).isTrue();
    assertThat(list.excuses(failure("0 did not equal 1", line(8)))).isFalse();
  }

  @Test
  void neverExcusesAWrongResultOrAnErrorInTheEngine() {
    assertThat(list.excuses(failure("Results do not match for query", line(7)))).isFalse();
    assertThat(list.excuses(failure("Index 5 out of bounds", ENGINE, line(7)))).isFalse();
  }

  @Test
  void excusesGoldenRowsInAnotherOrderAndNoOthers() {
    String message = "Expected \"[1\n2]\", but got \"[%s]\" Result did not match for query #3";
    assertThat(list.excuses(failure(message.formatted("2\n1"), line(7)))).isTrue();
    assertThat(list.excuses(failure(message.formatted("2\n2"), line(7)))).isFalse();
  }

  private static StackTraceElement line(int number) {
    return new StackTraceElement("org.apache.spark.JoinSuite", "test", "JoinSuite.scala", number);
  }

  private static Failure failure(String message, StackTraceElement... frames) {
    Throwable thrown = new IllegalStateException(message);
    thrown.setStackTrace(frames);
    return Failure.of("JoinSuite", "plans", thrown);
  }
}
