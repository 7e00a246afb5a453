package io.lockstep.spark.table.write;

import io.lockstep.spark.shim.Scala;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.catalyst.plans.logical.LogicalPlan;

/** Chooses a bucket count, a power of two so that any two tables' counts divide. */
final class BucketCount {
  private static final double BUCKET_BYTES = 64 << 20;
  private static final int MOST = 4096;
  private static final int LEAST_IF_UNKNOWN = 8;

  private BucketCount() {}

  static int of(Dataset<Row> rows) {
    LogicalPlan plan = rows.queryExecution().optimizedPlan();
    // Spark takes a join for the product of its inputs, so the inputs' sum caps its estimate.
    double inputs = Scala.list(plan.collectLeaves()).stream().mapToDouble(BucketCount::bytes).sum();
    double bytes = Math.min(bytes(plan), inputs);
    // An RDD's size starts at defaultSizeInBytes, and projections scale it. No rows tell nothing.
    double unknown = rows.sparkSession().sessionState().conf().defaultSizeInBytes();
    boolean known = bytes > 0 && (inputs < unknown || bytes < BUCKET_BYTES * MOST);
    double wanted =
        known
            ? Math.ceil(bytes / BUCKET_BYTES)
            : Math.max(LEAST_IF_UNKNOWN, rows.sparkSession().sparkContext().defaultParallelism());
    int count = 1;
    while (count < Math.min(wanted, MOST)) {
      count *= 2;
    }
    return count;
  }

  private static double bytes(LogicalPlan plan) {
    return plan.stats().sizeInBytes().doubleValue();
  }
}
