package io.lockstep.conformance.tpc;

import io.lockstep.examples.support.LocalSpark;
import java.io.IOException;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.apache.commons.math3.stat.descriptive.rank.Median;
import org.apache.spark.sql.SparkSession;

/** Spark with the extension, over one database. */
final class LockstepSpark implements AutoCloseable {
  /** Seconds without and with Lockstep. */
  record Times(double off, double on) {
    boolean tooSlow() {
      return on > MOST_SLOWDOWN * off;
    }
  }

  private static final double MOST_SLOWDOWN = 1.1;
  private static final List<Integer> CONFIRMING_RUNS = List.of(4, 20);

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

  /** Noise alone makes some queries look too slow, so those are timed afresh, in more runs. */
  Times time(String sql, int runs) {
    // The caller has run the query with Lockstep on; this warms the other side alike.
    execute(sql, false);
    Times times = medians(sql, runs);
    for (int more : CONFIRMING_RUNS) {
      times = times.tooSlow() ? medians(sql, runs + more) : times;
    }
    return times;
  }

  /** The sides take turns, and turns at going first, so that both meet one load. */
  private Times medians(String sql, int runs) {
    double[] off = new double[runs];
    double[] on = new double[runs];
    for (int run = 0; run < runs; run++) {
      for (boolean enabled : List.of(run % 2 == 0, run % 2 != 0)) {
        (enabled ? on : off)[run] = execute(sql, enabled).seconds();
      }
    }
    return new Times(new Median().evaluate(off), new Median().evaluate(on));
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
