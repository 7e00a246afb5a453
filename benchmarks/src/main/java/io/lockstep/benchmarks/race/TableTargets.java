package io.lockstep.benchmarks.race;

import static org.apache.spark.sql.functions.col;

import io.lockstep.benchmarks.workload.Lane;
import io.lockstep.benchmarks.workload.Workload;
import io.lockstep.benchmarks.workload.Workloads;
import io.lockstep.examples.support.LocalSpark;
import io.lockstep.examples.support.Options;
import io.lockstep.examples.support.Plans;
import io.lockstep.examples.support.StoredTable;
import io.lockstep.spark.table.read.Table;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import org.apache.commons.io.FileUtils;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.SparkSession;

/**
 * Prints the data source's figures beside their targets, and fails if one is missed. {@code
 * tables.select} picks from write, appends and planning; {@code tables.scale} multiplies the rows.
 */
public final class TableTargets {
  private final SparkSession spark;
  private final Path folder;
  private final double scale = Double.parseDouble(Options.text("tables.scale", "1"));

  private TableTargets(SparkSession spark, Path folder) {
    this.spark = spark;
    this.folder = folder;
  }

  public static void main(String[] args) throws IOException {
    List<String> parts =
        Options.select("tables.select", List.of("write", "appends", "planning"), List::of);
    Path folder = Files.createTempDirectory("lockstep-tables");
    List<Target> targets = new ArrayList<>();
    SparkSession spark = LocalSpark.start(LocalSpark.WITH_LOCKSTEP);
    try {
      for (String part : parts) {
        targets.addAll(new TableTargets(spark, folder).measure(part));
      }
    } finally {
      spark.stop();
      FileUtils.deleteDirectory(folder.toFile());
    }
    Target.report(targets);
  }

  private List<Target> measure(String part) throws IOException {
    return switch (part) {
      case "write" ->
          List.of("inner4", "left9", "string4").stream()
              .flatMap(name -> writeAndScan(Workloads.named(name, scale)).stream())
              .toList();
      case "appends" -> List.of(joinOverAppends(Workloads.named("many-files", scale)));
      default -> PlanningTargets.measure(spark, folder);
    };
  }

  /** On the workload's first lane. */
  private List<Target> writeAndScan(Workload workload) {
    Lane lane = workload.lanes().getFirst();
    Dataset<Row> rows = spark.sql(lane.queries().getFirst());
    String ours = path(lane.name());
    String theirs = path(lane.name() + "_parquet");
    Race write =
        Race.of(1, 3, () -> write(rows, "overwrite", ours), () -> writeBucketed(rows, theirs));
    Race scan = Race.of(5, 9, () -> scan(load(ours)), () -> scan(spark.read().parquet(theirs)));
    String suffix = " a lane of " + workload.name();
    return List.of(
        write.target("Write" + suffix, "repartition, bucketBy, sortBy", 1),
        scan.target("Scan" + suffix, "Spark's Parquet", 1),
        new Target(
            "Size of" + suffix,
            "MB",
            megabytes(load(ours)),
            "Spark's Parquet",
            megabytes(spark.read().parquet(theirs)),
            1.25));
  }

  private boolean write(Dataset<Row> rows, String mode, String path) {
    rows.write()
        .format(Table.FORMAT)
        .mode(mode)
        .option("key", "k")
        .option("buckets", StoredTable.BUCKETS)
        .save(path);
    return true;
  }

  private boolean writeBucketed(Dataset<Row> rows, String path) {
    rows.repartition(StoredTable.BUCKETS, col("k"))
        .write()
        .mode("overwrite")
        .bucketBy(StoredTable.BUCKETS, "k")
        .sortBy("k")
        .option("path", path)
        .saveAsTable("bucketed");
    return true;
  }

  /** Reads every value, and does little else. */
  private static Row scan(Dataset<Row> table) {
    return table
        .selectExpr(
            Arrays.stream(table.columns())
                .map(name -> "sum(hash(" + name + "))")
                .toArray(String[]::new))
        .collectAsList()
        .getFirst();
  }

  private static double megabytes(Dataset<Row> table) {
    return table.queryExecution().optimizedPlan().stats().sizeInBytes().doubleValue() / 1e6;
  }

  private Target joinOverAppends(Workload workload) {
    SparkSession appended = spark.newSession();
    SparkSession compacted = spark.newSession();
    for (Lane lane : workload.lanes()) {
      String path = path(lane.name());
      lane.queries().parallelStream().forEach(query -> write(spark.sql(query), "append", path));
      appended.read().format(Table.FORMAT).load(path).createOrReplaceTempView(lane.name());
      spark.sql("SELECT * FROM lockstep_compact(:path)", Map.of("path", path));
      compacted.read().format(Table.FORMAT).load(path).createOrReplaceTempView(lane.name());
    }
    // Opening a file runs a lot of Hadoop and Parquet code, which takes many runs to compile.
    return Race.of(30, 15, () -> join(appended, workload), () -> join(compacted, workload))
        .target("Join 4 tables of 30 appends", "the same, compacted", 2);
  }

  private static Row join(SparkSession session, Workload workload) {
    session.conf().set("spark.sql.autoBroadcastJoinThreshold", -1);
    Dataset<Row> query = session.sql(workload.sql());
    Row answer = query.collectAsList().getFirst();
    if (Plans.countLockstep(Plans.joins(query)) == 0) {
      throw new IllegalStateException("Lockstep did not take the join: " + Plans.joins(query));
    }
    return answer;
  }

  private Dataset<Row> load(String path) {
    return spark.read().format(Table.FORMAT).load(path);
  }

  private String path(String name) {
    return folder.resolve(name).toString();
  }
}
