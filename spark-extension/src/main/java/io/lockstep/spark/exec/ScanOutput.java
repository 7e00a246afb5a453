package io.lockstep.spark.exec;

import io.lockstep.kernels.keys.Keys;
import io.lockstep.spark.columns.Batch;
import io.lockstep.spark.columns.BatchSource;
import io.lockstep.spark.columns.Workspace;
import io.lockstep.spark.rows.Expressions;
import io.lockstep.spark.scan.BucketReader;
import java.util.List;
import java.util.Map;
import org.apache.spark.sql.execution.datasources.FilePartition;
import org.apache.spark.sql.execution.metric.SQLMetric;
import org.jspecify.annotations.Nullable;

/** A scan's partition. A join reads it as a source, straight into its window. */
final class ScanOutput extends NodeOutput implements BatchSource {
  static final String SCAN_TIME = "scanTime";

  private final Batch batch;
  private @Nullable BatchSource source;
  private long nanos;

  ScanOutput(
      BucketReader reader,
      FilePartition files,
      Workspace workspace,
      Map<String, SQLMetric> metrics) {
    super(workspace, metrics);
    batch = new Batch(Expressions.types(reader.projections()));
    source = reader.open(List.of(files.files()), files.index(), workspace);
    setColumns(batch.columns());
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
    metric(SCAN_TIME).add(nanos / 1_000_000);
    if (source != null) {
      source.close();
      source = null;
    }
  }
}
