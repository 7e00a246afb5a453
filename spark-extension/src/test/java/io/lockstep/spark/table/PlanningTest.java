package io.lockstep.spark.table;

import static org.assertj.core.api.Assertions.assertThat;

import io.lockstep.spark.LockstepExtensions;
import io.lockstep.spark.shim.FileScans;
import io.lockstep.spark.table.format.DataFile;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.TimeoutException;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Observation;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.SparkSession;
import org.apache.spark.sql.catalyst.plans.logical.LogicalPlan;
import org.apache.spark.sql.catalyst.plans.logical.Statistics;
import org.apache.spark.sql.execution.FileSourceScanExec;
import org.apache.spark.sql.execution.QueryExecution;
import org.apache.spark.sql.execution.datasources.parquet.ParquetFileFormat;
import org.apache.spark.sql.functions;
import org.apache.spark.sql.util.QueryExecutionListener;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class PlanningTest extends TableTestBase {
  @Test
  void columnsFiltersPartitionsAndBucketsArePruned() {
    keyed(rows(0, 200), 4).partitionBy("p").save(path);
    Dataset<Row> query = load().where("p = 1 and k = 7").select("k");
    FileSourceScanExec scan = scanOf(query);
    assertThat(scan.relation().fileFormat()).isExactlyInstanceOf(ParquetFileFormat.class);
    assertThat(scan.requiredSchema().fieldNames()).containsExactly("k");
    assertThat(scan.metadata().apply("PushedFilters")).contains("EqualTo(k,7)");
    assertThat(FileScans.files(scan)).hasSize(4);
    assertThat(scan.optionalBucketSet().get().cardinality()).isEqualTo(1);
    assertThat(texts(query)).containsExactly("7");
  }

  @Test
  void bucketsOfACompositeKeyArePruned() {
    Dataset<Row> rows = rows(0, 200).selectExpr("nullif(k, 5) k", "v", "p");
    keyed(rows, 16).option("key", "k, p").save(path);
    spark.conf().set("spark.sql.optimizer.inSetConversionThreshold", 2);
    for (String filter :
        List.of("k = 7 and 1 = p", "k is null and p <=> 2", "k in (1, 4, 7) and p in (1, null)")) {
      Dataset<Row> query = load().where(filter);
      assertThat(FileScans.files(scanOf(query))).hasSizeBetween(1, 6);
      assertThat(texts(query)).isNotEmpty().isEqualTo(texts(rows.where(filter)));
    }
    assertRows(load().where("k = 7 or p = 2"), rows.where("k = 7 or p = 2"));
  }

  @Test
  void statisticsComeFromTheManifestForThePartitionsThatAreRead() {
    keyed(rows(0, 300), 2).partitionBy("p").save(path);
    List<DataFile> wanted =
        manifest().files().stream().filter(file -> file.partition().contains("1")).toList();
    assertThat(statistics(load()).sizeInBytes().toLong())
        .isEqualTo(DataFile.bytes(manifest().files()));
    assertThat(statistics(load().where("P = 1")).sizeInBytes().toLong())
        .isEqualTo(DataFile.bytes(wanted));
    spark.conf().set("spark.sql.cbo.enabled", true);
    assertThat(statistics(load().where("p = 1")).rowCount().get().toLong()).isEqualTo(100);
  }

  private static Statistics statistics(Dataset<Row> query) {
    LogicalPlan optimized = query.select("k").limit(1000).queryExecution().optimizedPlan();
    return query.sparkSession().withActive(() -> optimized.collectLeaves().head().stats());
  }

  @Test
  void planningListsNoFolderAndTouchesNoDataFile() {
    path = "store:" + path;
    keyed(rows(0, 30), 2).partitionBy("p").save(path);
    MockStore.calls.clear();
    assertThat(load().queryExecution().toRdd().getNumPartitions()).isPositive();
    assertThat(MockStore.calls)
        .contains("open 00000000000000000001.json")
        .noneMatch(call -> call.startsWith("list") || call.endsWith(".parquet"));
  }

  @Test
  void aTableAlignsWithSparksBucketedTablesWithoutTheExtension() {
    keyed(rows(stock, 0, 100), 5).save(path);
    rows(stock, 50, 150).write().bucketBy(5, "k").sortBy("k").saveAsTable("bucketed");
    Dataset<Row> join = load(stock, path).join(stock.table("bucketed"), "k").select("k");
    assertRows(join, rows(50, 100).select("k"));
    assertThat(join.queryExecution().executedPlan().toString()).doesNotContain("Exchange");
  }

  @ParameterizedTest
  @CsvSource({"4, true", "4, false", "1, true"})
  void aJoinWrittenUnderItsLayoutIsNeitherShuffledNorSorted(int buckets, boolean adaptive)
      throws TimeoutException {
    spark.conf().set("spark.sql.adaptive.enabled", adaptive);
    spark.conf().set("spark.sql.legacy.bucketedTableScan.outputOrdering", true);
    keyed(rows(0, 100), buckets).save(path + "a");
    keyed(rows(50, 150).selectExpr("k", "p q"), buckets).save(path + "b");
    Dataset<Row> join = load(spark, path + "a").join(load(spark, path + "b"), "k");
    String plan = writePlan(() -> keyed(join, buckets).save(path));
    assertThat(plan).contains("SortMergeJoin").doesNotContain("Exchange", "Sort [");
    assertRows(load(), rows(50, 100).selectExpr("*", "p q"));
    assertSound();
  }

  @ParameterizedTest
  @CsvSource({"4, true, inner", "4, false, left", "1, true, inner", "4, true, full"})
  void aLockstepJoinOfAppendedTablesIsWrittenWithNoShuffleAndNoSort(
      int buckets, boolean adaptive, String type) throws TimeoutException {
    SparkSession.clearActiveSession();
    SparkSession.clearDefaultSession();
    spark =
        builder()
            .config("spark.sql.adaptive.enabled", adaptive)
            .withExtensions(new LockstepExtensions())
            .getOrCreate();
    Dataset<Row> left = rows(0, 100);
    Dataset<Row> right = rows(50, 150).selectExpr("k", "p q");
    for (String half : List.of("k % 2 = 0", "k % 2 = 1")) {
      keyed(left.where(half), buckets).partitionBy("p").mode("append").save(path + "a");
      keyed(right.where(half), buckets).mode("append").save(path + "b");
    }
    Dataset<Row> join = load(spark, path + "a").join(load(spark, path + "b"), "k", type);
    String plan = writePlan(() -> keyed(join, buckets).save(path));
    assertThat(plan)
        .contains("LockstepMergeJoin", "LockstepScan")
        .doesNotContain("Exchange", "Sort [");
    assertRows(load(), left.join(right, "k", type));
    assertThat(manifest().files()).hasSize(buckets);
  }

  /** With 70 partitions, most rows wait until the first files are done. */
  @ParameterizedTest
  @CsvSource({"3, true", "70, false"})
  void aJoinIsWrittenToAPartitionedTableWithNoShuffleAndNoSort(int partitions, boolean adaptive)
      throws TimeoutException {
    spark.conf().set("spark.sql.adaptive.enabled", adaptive);
    spark.conf().set("spark.sql.legacy.bucketedTableScan.outputOrdering", true);
    Dataset<Row> right = rows(0, 3000).selectExpr("k", "nullif(k % " + partitions + ", 0) q");
    keyed(rows(0, 3000), 2).save(path + "a");
    keyed(right, 2).save(path + "b");
    Dataset<Row> join = load(spark, path + "a").join(load(spark, path + "b"), "k");

    String plan =
        writePlan(
            () -> keyed(join, 2).option("parquet.block.size", 9000).partitionBy("q").save(path));

    assertThat(plan).contains("SortMergeJoin").doesNotContain("Exchange", "Sort [");
    assertRows(load(), rows(0, 3000).join(right, "k"));
    assertThat(manifest().files()).hasSize(2 * partitions);
    assertSound();
  }

  @ParameterizedTest
  @ValueSource(booleans = {true, false})
  void aCopyKeepsEachRowInItsBucket(boolean adaptive) throws TimeoutException {
    spark.conf().set("spark.sql.adaptive.enabled", adaptive);
    keyed(rows(0, 100), 4).save(path + "a");
    String plan = writePlan(() -> keyed(load(spark, path + "a"), 4).save(path));
    assertThat(plan).doesNotContain("Exchange");
    assertThat(manifest().files()).hasSize(4);
    assertSound();
  }

  @Test
  void rowsKeepTheirBucketsWhenSparkReplansTheQuery() {
    spark.conf().set("spark.sql.adaptive.autoBroadcastJoinThreshold", "1m");
    Dataset<Row> join = rows(0, 200).join(rows(100, 300).select("k"), "k");
    for (Dataset<Row> query : List.of(join, join.groupBy("k").count())) {
      // As many buckets as shuffle partitions, so the write adds no shuffle of its own.
      keyed(query, 3).mode("overwrite").save(path);
      assertRows(load(), query);
      assertThat(manifest().files()).hasSize(3);
      assertSound();
    }
  }

  @Test
  @Timeout(60)
  void anObservationSeesTheRowsOfAWriteOnce() throws InterruptedException {
    keyed(rows(0, 100), 2).save(path);
    Observation written = new Observation();
    writer(load().observe(written, functions.expr("count(*) n")), "append").save(path);
    assertThat(written.getAsJava()).containsEntry("n", 100L);
  }

  @Test
  void aSourceThatLiesAboutItsLayoutCannotCorruptATable() {
    rows(0, 100).write().bucketBy(2, "v").option("path", path + "a").saveAsTable("on_v");
    spark.sql(
        "CREATE TABLE on_k (k BIGINT, v STRING, p INT) USING parquet CLUSTERED BY (k) INTO 2 BUCKETS"
            + " LOCATION '"
            + path
            + "a'");
    assertFails(() -> keyed(spark.table("on_k"), 2).save(path), "claimed to be bucketed");
    assertFails(this::load, "lockstep table");
  }

  private String writePlan(Runnable write) throws TimeoutException {
    List<String> plans = new CopyOnWriteArrayList<>();
    spark.sparkContext().listenerBus().waitUntilEmpty();
    spark
        .listenerManager()
        .register(
            new QueryExecutionListener() {
              @Override
              public void onSuccess(String name, QueryExecution query, long nanos) {
                if (name.equals("lockstep write")) {
                  plans.add(query.executedPlan().toString());
                }
              }

              @Override
              public void onFailure(String name, QueryExecution query, Exception failure) {}
            });
    write.run();
    spark.sparkContext().listenerBus().waitUntilEmpty();
    assertThat(plans).hasSize(1);
    return plans.get(0);
  }

  @Test
  void readsOfOneVersionShareACacheAndACommitRefreshesIt() {
    keyed(rows(0, 10), 2).save(path);
    assertThat(load().cache().count()).isEqualTo(10);
    writer(rows(10, 20), "append").save(path);
    assertThat(load().queryExecution().executedPlan().toString()).contains("InMemoryTableScan");
    assertRows(load(), rows(0, 20));
    writer(rows(stock, 20, 30), "append").save(path);
    assertRows(load(), rows(0, 30));
  }

  @Test
  void aPlannedQueryKeepsItsVersionThroughARefresh() {
    keyed(rows(0, 10), 2).save(path);
    load().createOrReplaceTempView("view");
    Dataset<Row> planned = spark.table("view").orderBy("v");
    planned.queryExecution().optimizedPlan();
    spark.sql("INSERT OVERWRITE view VALUES (99, 'v99', 0)");
    assertRows(planned, rows(0, 10));
    assertRows(spark.table("view"), rows(99, 100));
  }

  @Test
  void aMovedTableOpens() throws IOException {
    keyed(rows(0, 10), 2).partitionBy("p").save(path);
    path = Files.move(Path.of(path), folder.resolve("moved")).toString();
    writer(rows(10, 20), "append").save(path);
    assertRows(load(), rows(0, 20));
  }

  @Test
  void aReadersSchemaPicksColumnsAndChangesNone() {
    keyed(rows(0, 3), 2).save(path);
    assertThat(texts(spark.read().format("lockstep").schema("V STRING").load(path)))
        .containsExactly("v0", "v1", "v2");
    assertFails(
        () -> spark.read().format("lockstep").schema("k INT").load(path), "no column k INT");
    assertFails(
        () -> spark.read().format("lockstep").option("versionAsOf", 1).load(path),
        "latest version");
  }
}
