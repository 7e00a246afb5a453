package io.lockstep.spark.shim;

import org.apache.hadoop.fs.statistics.IOStatistics;
import org.apache.hadoop.fs.statistics.IOStatisticsAggregator;
import org.apache.hadoop.fs.statistics.IOStatisticsContext;
import org.apache.hadoop.fs.statistics.IOStatisticsSnapshot;

/** A thread's statistics, if they are not wanted. Hadoop's own such class is not public. */
enum NoStatistics implements IOStatisticsContext {
  INSTANCE;

  @Override
  public IOStatisticsAggregator getAggregator() {
    return ignored -> false;
  }

  @Override
  public IOStatistics getIOStatistics() {
    return snapshot();
  }

  @Override
  public IOStatisticsSnapshot snapshot() {
    return new IOStatisticsSnapshot();
  }

  @Override
  public long getID() {
    return 0;
  }

  @Override
  public void reset() {}
}
