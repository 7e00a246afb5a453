package io.lockstep.benchmarks.race;

import io.lockstep.spark.table.format.DataFile;
import io.lockstep.spark.table.format.Manifest;
import io.lockstep.spark.table.format.TableFolder;
import io.lockstep.spark.table.format.WriteId;
import io.lockstep.spark.table.read.Table;
import java.io.IOException;
import java.lang.management.ManagementFactory;
import java.lang.ref.Reference;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import org.apache.spark.sql.SparkSession;
import org.apache.spark.sql.execution.QueryExecution;

/**
 * The time and memory from a table's path to the tasks of a scan of all of it. Planning opens no
 * data file, so the files exist only in the manifest.
 */
final class PlanningTargets {
  private static final int BUCKETS = 100;

  private PlanningTargets() {}

  static List<Target> measure(SparkSession spark, Path folder) throws IOException {
    String large = table(spark, folder, 100_000);
    String small = table(spark, folder, 10_000);
    Race time = Race.of(2, 5, () -> isPlanned(spark, large), () -> isPlanned(spark, small));
    return List.of(
        new Target("Plan 100,000 files", "s", time.first(), "one second", 1, 1.25),
        time.target("Plan 100,000 files", "10,000 files", 12.5),
        new Target(
            "Hold that plan",
            "MB",
            heldMegabytes(spark, large),
            "10,000 files",
            heldMegabytes(spark, small),
            12.5));
  }

  private static String table(SparkSession spark, Path folder, int count) throws IOException {
    String path = folder.resolve("files" + count).toString();
    spark
        .sql("SELECT 1L k, 1L v, 1 day")
        .write()
        .format(Table.FORMAT)
        .option("key", "k")
        .option("buckets", BUCKETS)
        .partitionBy("day")
        .save(path);
    WriteId write = WriteId.startingAt(System.currentTimeMillis());
    List<DataFile> files =
        IntStream.range(0, count)
            .mapToObj(i ->
                new DataFile(
                    write.path(i, 0, i % BUCKETS),
                    i % BUCKETS,
                    1_000_000,
                    10_000_000,
                    List.of("" + i / BUCKETS)))
            .toList();
    TableFolder table = Table.open(spark, Map.of("path", path)).folder();
    Manifest base = table.current();
    table.log().commit(latest -> base.next(base.definition(), files));
    return path;
  }

  private static QueryExecution plan(SparkSession spark, String path) {
    QueryExecution query =
        spark.read().format(Table.FORMAT).load(path).where("v > 0").queryExecution();
    query.toRdd().partitions();
    return query;
  }

  private static boolean isPlanned(SparkSession spark, String path) {
    return plan(spark, path).toRdd().getNumPartitions() > 0;
  }

  /** What is freed when a plan is let go. */
  private static double heldMegabytes(SparkSession spark, String path) {
    return (usedHeapHolding(plan(spark, path)) - usedHeap()) / 1e6;
  }

  private static long usedHeapHolding(QueryExecution query) {
    try {
      return usedHeap();
    } finally {
      Reference.reachabilityFence(query);
    }
  }

  private static long usedHeap() {
    ManagementFactory.getMemoryMXBean().gc();
    return ManagementFactory.getMemoryMXBean().getHeapMemoryUsage().getUsed();
  }
}
