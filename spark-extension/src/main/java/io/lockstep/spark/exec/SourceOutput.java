package io.lockstep.spark.exec;

import io.lockstep.kernels.keys.Keys;
import io.lockstep.spark.columns.Batch;
import io.lockstep.spark.columns.BatchSource;
import io.lockstep.spark.columns.Workspace;
import java.util.List;
import java.util.Map;
import org.apache.spark.SparkContext;
import org.apache.spark.sql.execution.metric.SQLMetric;
import org.apache.spark.sql.execution.metric.SQLMetrics;
import org.apache.spark.sql.types.DataType;
import org.jspecify.annotations.Nullable;

/** A lane node's partition. A join reads it as a source, straight into its window. */
final class SourceOutput extends NodeOutput implements BatchSource {
  private static final String TIME = "scanTime";

  private final Batch batch;
  private @Nullable BatchSource source;
  private long nanos;

  SourceOutput(
      BatchSource source,
      List<DataType> types,
      Workspace workspace,
      Map<String, SQLMetric> metrics) {
    super(workspace, metrics);
    this.batch = new Batch(types);
    this.source = source;
    setColumns(batch.columns());
  }

  /** The common metrics, and the time that reads take under that label. */
  static Map<String, SQLMetric> metrics(SparkContext context, String timeLabel) {
    Map<String, SQLMetric> metrics = commonMetrics(context);
    metrics.put(TIME, SQLMetrics.createTimingMetric(context, timeLabel, -1));
    return metrics;
  }

  @Override
  int fill() {
    batch.clear();
    return timedRead(batch);
  }

  @Override
  public boolean read(Batch into) {
    int rows = timedRead(into);
    metric(OUTPUT_ROWS).add(rows);
    return rows > 0;
  }

  private int timedRead(Batch into) {
    long start = System.nanoTime();
    int before = into.size();
    if (source != null && !source.read(into)) {
      close();
    }
    nanos += System.nanoTime() - start;
    return into.size() - before;
  }

  @Override
  public void skipBelow(Keys keys, int row) {
    if (source != null) {
      source.skipBelow(keys, row);
    }
  }

  @Override
  public boolean hasDistinctKeys() {
    return source != null && source.hasDistinctKeys();
  }

  @Override
  void release() {
    metric(TIME).add(nanos / 1_000_000);
    if (source != null) {
      source.close();
      source = null;
    }
  }
}
