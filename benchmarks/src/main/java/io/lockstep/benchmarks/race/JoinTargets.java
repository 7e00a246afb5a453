package io.lockstep.benchmarks.race;

import io.lockstep.benchmarks.workload.Lane;
import io.lockstep.benchmarks.workload.Workload;
import io.lockstep.benchmarks.workload.Workloads;
import io.lockstep.examples.support.LocalSpark;
import io.lockstep.examples.support.Options;
import io.lockstep.examples.support.Plans;
import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.TimeoutException;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.SparkSession;
import org.apache.spark.sql.catalyst.plans.logical.LogicalPlan;
import org.apache.spark.sql.execution.QueryExecution;
import org.apache.spark.sql.execution.SparkPlan;
import org.apache.spark.sql.execution.SparkPlanInfo;

/**
 * Prints, for the cases in which Lockstep has least to gain, its time beside stock Spark's. {@code
 * joins.select} picks from tiny, partitions, spill, iceberg, planning, first and growth.
 */
public final class JoinTargets {
  private static final String ENABLED = "spark.lockstep.enabled";
  private static final String PARTITIONS = "spark.sql.shuffle.partitions";
  private static final String STOCK = "stock Spark";
  private static final int PLANNED_TABLES = 200;

  private final SparkSession spark;
  private final Path data;

  private JoinTargets(SparkSession spark, Path data) {
    this.spark = spark;
    this.data = data;
    spark.conf().set("spark.sql.autoBroadcastJoinThreshold", -1);
  }

  public static void main(String[] args) throws IOException, TimeoutException {
    List<Target> targets = new ArrayList<>();
    try (SparkSession spark = LocalSpark.start(LocalSpark.WITH_LOCKSTEP)) {
      for (String part :
          Options.select(
              "joins.select",
              List.of("tiny", "partitions", "spill", "iceberg", "planning", "first", "growth"),
              List::of)) {
        targets.addAll(
            new JoinTargets(spark.newSession(), Options.directory("joins.data")).measure(part));
      }
    }
    Target.report(targets);
  }

  private List<Target> measure(String part) throws IOException, TimeoutException {
    List<Target> targets = new ArrayList<>();
    switch (part) {
      case "tiny" -> {
        targets.add(race("unsorted4 at 10,000 rows a table", provide("unsorted4", 0.001), 15));
        targets.add(race("inner4 at 10,000 rows a table", provide("inner4", 0.001), 15));
      }
      case "partitions" -> {
        String sql = provide("unsorted4", 0.1);
        for (int partitions : new int[] {200, 2000}) {
          spark.conf().set(PARTITIONS, partitions);
          targets.add(race("unsorted4 at 1M rows a table, " + partitions + " partitions", sql, 3));
        }
      }
      case "spill" -> {
        spark.conf().set("spark.lockstep.spill.threshold", 0);
        targets.add(
            race(
                "The same in 8 partitions, all of it spilled by Lockstep alone",
                provide("unsorted4", 0.1),
                3));
      }
      case "iceberg" -> targets.add(iceberg());
      case "first" -> {
        for (String workload : List.of("inner4", "unsorted4")) {
          provide(workload, 0.001);
          targets.addAll(FirstQuery.measure(workload, 0.001, data));
        }
      }
      case "growth" -> targets.addAll(new Growth(spark, data).measure());
      default -> {
        targets.add(planning("bucketed", "inner4"));
        targets.add(planning("plain", "unsorted4"));
      }
    }
    return targets;
  }

  private String provide(String name, double scale) throws IOException {
    return provide(spark, Workloads.named(name, scale), data);
  }

  static String provide(SparkSession spark, Workload workload, Path data) throws IOException {
    for (Lane lane : workload.lanes()) {
      lane.table(data).provide(spark, () -> spark.sql(lane.queries().getFirst()));
    }
    return workload.sql();
  }

  /** Both sides keep Spark's storage-partitioned plan, which has no shuffle. */
  private Target iceberg() {
    spark.conf().set("spark.sql.catalog.ice", "org.apache.iceberg.spark.SparkCatalog");
    spark.conf().set("spark.sql.catalog.ice.type", "hadoop");
    spark.conf().set("spark.sql.catalog.ice.warehouse", data.resolve("iceberg").toString());
    spark.conf().set("spark.sql.iceberg.planning.preserve-data-grouping", true);
    spark.sql("USE ice");
    Workload workload = Workloads.named("inner4", 0.5);
    for (Lane lane : workload.lanes()) {
      spark.sql(
          "CREATE TABLE IF NOT EXISTS %s USING iceberg PARTITIONED BY (bucket(8, k)) AS %s"
              .formatted(lane.name(), lane.queries().getFirst()));
    }
    String sql = workload.sql();
    return Race.of(2, 3, () -> run(spark, sql, true), () -> run(spark, sql, false))
        .target("inner4 at 4.8M rows a table, in Iceberg buckets", STOCK, 1 / 1.5);
  }

  private Target race(String name, String sql, int runs) {
    return Race.of(runs / 2 + 1, runs, () -> run(spark, sql, true), () -> run(spark, sql, false))
        .target(name, STOCK, 1);
  }

  static Row run(SparkSession spark, String sql, boolean enabled) {
    spark.conf().set(ENABLED, enabled);
    Dataset<Row> query = spark.sql(sql);
    Row answer = query.collectAsList().getFirst();
    checkJoins(Plans.joins(query), enabled);
    return answer;
  }

  /** Analysis and optimisation are Spark's either way and take far longer, so they are left out. */
  private Target planning(String kind, String workload) throws IOException {
    provide(workload, 0.001);
    String table = Workloads.named(workload, 0.001).lanes().getFirst().name();
    String sql =
        IntStream.range(1, PLANNED_TABLES)
            .mapToObj(i -> " LEFT JOIN (SELECT k, v0 v%d FROM %s) USING (k)".formatted(i, table))
            .collect(Collectors.joining("", "SELECT * FROM " + table, ""));
    LogicalPlan optimized = spark.sql(sql).queryExecution().optimizedPlan();
    return Race.of(3, 5, () -> plan(optimized, true), () -> plan(optimized, false))
        .target("Plan a chain of 200 " + kind + " tables", STOCK, 1);
  }

  private int plan(LogicalPlan optimized, boolean enabled) {
    spark.conf().set(ENABLED, enabled);
    SparkPlan plan =
        spark.withActive(() ->
            QueryExecution.prepareExecutedPlan(
                (org.apache.spark.sql.classic.SparkSession) spark, optimized));
    checkJoins(Plans.joins(SparkPlanInfo.fromSparkPlan(plan)), enabled);
    return plan.output().size();
  }

  static void checkJoins(List<String> joins, boolean enabled) {
    if (Plans.countLockstep(joins) != (enabled ? 1 : 0)) {
      throw new IllegalStateException("The plan has the wrong joins: " + joins);
    }
  }
}
