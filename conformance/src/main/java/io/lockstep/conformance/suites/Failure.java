package io.lockstep.conformance.suites;

import com.google.common.base.Throwables;
import java.util.Arrays;
import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * A test that failed.
 *
 * @param location the file and line in the suite at which it stopped
 */
record Failure(String suite, String test, Kind kind, String location, String detail) {
  enum Kind {
    /** Spark's comparison of a query's rows with the expected ones failed. */
    WRONG_RESULT,
    /**
     * A golden file has the same rows in another order, and its later queries were not compared.
     */
    ROW_ORDER,
    /** The code under test threw, or the suite was aborted. */
    ERROR,
    /** A check in the test itself failed, so any comparison of rows after it did not run. */
    ASSERTION
  }

  private static final Pattern WRONG_RESULT =
      Pattern.compile("Results do not match|(Result|Schema) did not match|Decoded objects do not");
  private static final Pattern GOLDEN_ROWS =
      Pattern.compile("Expected \"(.*)\", but got \"(.*)\" Result did not match", Pattern.DOTALL);
  private static final Pattern QUERY_THREW =
      Pattern.compile("Exception thrown while executing|Exception collecting dataset");

  /** Frames through which a test's own assertion, cast, match or {@code head} can fail. */
  private static final Pattern LIBRARY = Pattern.compile("(java|jdk|scala|org\\.scala\\w+)\\..*");

  static Failure of(String suite, String test, Throwable thrown) {
    List<StackTraceElement> frames =
        Arrays.stream(thrown.getStackTrace())
            .filter(frame -> !LIBRARY.matcher(frame.getClassName()).matches())
            .toList();
    String location =
        frames.stream()
            .filter(Failure::isInSuite)
            .map(frame -> frame.getFileName() + ":" + frame.getLineNumber())
            .findFirst()
            .orElse("unknown");
    boolean raisedByTest =
        thrown.getCause() == null
            && !frames.isEmpty()
            && (isInSuite(frames.getFirst()) || checksSpills(frames.getFirst()));
    Kind kind = kind(String.valueOf(thrown.getMessage()), raisedByTest);
    return new Failure(suite, test, kind, location, Throwables.getStackTraceAsString(thrown));
  }

  /** How the list of excused failures names this one. */
  String key() {
    return String.join(" | ", suite, test.replaceAll("\\s+", " "), location);
  }

  private static Kind kind(String message, boolean raisedByTest) {
    if (WRONG_RESULT.matcher(message).find()) {
      return differsOnlyInOrder(message) ? Kind.ROW_ORDER : Kind.WRONG_RESULT;
    }
    return raisedByTest && !QUERY_THREW.matcher(message).find() ? Kind.ASSERTION : Kind.ERROR;
  }

  /** The message cuts long results short with dots, and puts brackets around what differs. */
  private static boolean differsOnlyInOrder(String message) {
    Matcher rows = GOLDEN_ROWS.matcher(message);
    return rows.find()
        && !rows.group().contains("...")
        && sortedLines(rows.group(1)).equals(sortedLines(rows.group(2)));
  }

  private static List<String> sortedLines(String text) {
    return text.replaceAll("[\\[\\]]", "").lines().sorted().toList();
  }

  private static boolean isInSuite(StackTraceElement frame) {
    String file = String.valueOf(frame.getFileName());
    return file.endsWith("Suite.scala") && !file.equals("SparkFunSuite.scala");
  }

  /** Spark's helper asserts this after the block that compares the rows. */
  private static boolean checksSpills(StackTraceElement frame) {
    return "TestUtils.scala".equals(frame.getFileName())
        && frame.getMethodName().contains("Spilled");
  }
}
