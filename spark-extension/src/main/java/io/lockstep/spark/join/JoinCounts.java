package io.lockstep.spark.join;

/** What a task's joins measure, for the node's metrics. */
public final class JoinCounts {
  long longestRun;
  long buildNanos;
  long buildBytes;

  public long longestRun() {
    return longestRun;
  }

  public long buildMillis() {
    return buildNanos / 1_000_000;
  }

  public long buildBytes() {
    return buildBytes;
  }
}
