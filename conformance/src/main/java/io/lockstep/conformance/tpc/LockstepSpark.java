package io.lockstep.conformance.tpc;

import io.lockstep.examples.support.LocalSpark;
import java.io.IOException;
import java.util.HashMap;
import java.util.Map;
import org.apache.spark.sql.SparkSession;

/** Spark with the extension, over one database. */
final class LockstepSpark implements AutoCloseable {
  /** Seconds without and with Lockstep. */
  record Times(double off, double on) {}

  private static final String ENABLED = "spark.lockstep.enabled";

  private final SparkSession spark;

  LockstepSpark(Database database, Map<String, String> extraSettings) throws IOException {
    Map<String, String> settings = new HashMap<>(LocalSpark.WITH_LOCKSTEP);
    settings.putAll(extraSettings);
    spark = LocalSpark.start(settings);
    database.provide(spark);
  }

  Execution execute(String sql) {
    return execute(sql, true);
  }

  /** The best of some runs with Lockstep off and on, taken in turn so that both meet one load. */
  Times time(String sql, int runs) {
    double off = Double.POSITIVE_INFINITY;
    double on = Double.POSITIVE_INFINITY;
    // The caller has run the query with Lockstep on; this warms the other side alike.
    execute(sql, false);
    for (int run = 0; run < runs; run++) {
      on = Math.min(on, execute(sql, true).seconds());
      off = Math.min(off, execute(sql, false).seconds());
    }
    return new Times(off, on);
  }

  @Override
  public void close() {
    spark.stop();
  }

  private Execution execute(String sql, boolean enabled) {
    spark.conf().set(ENABLED, enabled);
    return Execution.of(spark, sql);
  }
}
