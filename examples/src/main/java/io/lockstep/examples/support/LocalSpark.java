package io.lockstep.examples.support;

import java.nio.file.Path;
import java.util.Map;
import org.apache.spark.sql.SparkSession;

/** Starts Spark on two cores of this machine, reachable from nowhere else. */
public final class LocalSpark {
  /** The one setting that installs Lockstep. */
  public static final Map<String, String> WITH_LOCKSTEP =
      Map.of("spark.sql.extensions", "io.lockstep.spark.LockstepExtensions");

  /** No UI, and no socket beyond the loopback address. */
  public static final Map<String, String> PRIVATE =
      Map.of(
          "spark.driver.host", "127.0.0.1",
          "spark.driver.bindAddress", "127.0.0.1",
          "spark.ui.enabled", "false");

  private LocalSpark() {}

  public static SparkSession start(Map<String, String> settings) {
    Path warehouse = Path.of(System.getProperty("java.io.tmpdir"), "lockstep-warehouse");
    SparkSession.Builder builder =
        SparkSession.builder()
            .master("local[2]")
            .config("spark.sql.shuffle.partitions", StoredTable.BUCKETS)
            .config("spark.sql.warehouse.dir", warehouse.toString());
    PRIVATE.forEach(builder::config);
    settings.forEach(builder::config);
    return builder.getOrCreate();
  }

  static boolean hasLockstep(SparkSession spark) {
    return WITH_LOCKSTEP.keySet().stream().allMatch(spark.conf()::contains);
  }
}
