package io.lockstep.spark;

import static org.assertj.core.api.Assertions.assertThat;

import io.lockstep.spark.exec.LockstepScan;
import org.apache.spark.sql.Column;
import org.apache.spark.sql.execution.FileSourceScanExec;
import org.apache.spark.sql.execution.adaptive.AQEShuffleReadExec;
import org.apache.spark.sql.execution.joins.BroadcastHashJoinExec;
import org.apache.spark.sql.execution.joins.SortMergeJoinExec;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Only lanes that cannot align are shuffled, and Spark's own optimisations stay. */
class AlignmentTest extends SparkTest {
  private static final String ROWS =
      "SELECT id % 400 k, CAST(id % 3 AS INT) j, id v FROM range(1000)";

  @BeforeAll
  static void createTables() {
    for (int buckets : new int[] {0, 1, 4, 6, 16}) {
      table("b" + buckets, buckets, "k", ROWS);
    }
    spark
        .sql(ROWS)
        .coalesce(1)
        .write()
        .partitionBy("j")
        .bucketBy(4, "k")
        .sortBy("k")
        .saveAsTable("days");
    table("labels", 0, "j", "SELECT CAST(id AS INT) j, concat('day', id) label FROM range(3)");
  }

  @Test
  void countsThatDivideNeedNoShuffle() {
    Plan plan = merges(3, "SELECT * FROM b4 x FULL JOIN b16 y USING (k) JOIN b4 z USING (k)");
    assertThat(plan.joins().get(0).outputPartitioning().numPartitions()).isGreaterThanOrEqualTo(4);
  }

  @Test
  void oneBucketDoesNotMakeOneTask() {
    Plan plan = merges(2, "SELECT * FROM b1 FULL JOIN b16 USING (k)");
    assertThat(plan.joins().get(0).outputPartitioning().numPartitions()).isGreaterThan(1);
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "b0",
        "b6",
        "(SELECT k + 1 k FROM b4)",
        "(SELECT CAST(k AS INT) k FROM b4)",
        "(SELECT k FROM b0 GROUP BY k, j)"
      })
  void onlyTheOddLaneIsShuffled(String lane) {
    Plan plan =
        sameRows(
            "SELECT count(*), sum(x.v) FROM b4 x JOIN b4 y USING (k) JOIN b4 z USING (k) LEFT JOIN %s odd USING (k)"
                .formatted(lane));
    assertThat(plan.laneCounts()).containsExactly(4);
    assertThat(plan.scans()).hasSize(3);
    assertThat(plan.sorts()).isOne();
    assertThat(plan.reasons().lines())
        .singleElement()
        .asString()
        .contains("is shuffled", lane.contains("INT") ? "store it as BIGINT" : "bucketBy(4, k)");
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "x.k = y.k AND x.j = y.j",
        "y.j = x.j AND x.k = y.k",
        "x.k = y.k AND x.v % 2 = y.v % 2",
        "x.k <=> y.k"
      })
  void keyWiderThanTheBucketKeyNeedsNoShuffle(String on) {
    merges(2, "SELECT x.v, y.v w FROM b4 x FULL JOIN days y ON " + on);
  }

  @Test
  void longRunOfTheBucketKeyIsSortedByTheRestOfTheKey() {
    table("hot", 2, "k", "SELECT 1 k, xxhash64(id) j FROM range(300000)");
    set(SPILL, "1m");
    Plan plan = merges(2, "SELECT count(*) FROM hot x JOIN hot y USING (k, j)");
    assertThat(plan.metric(LockstepScan.class, "spillSize")).isPositive();
  }

  @Test
  void otherKeyColumnOrderIsShuffled() {
    table("kj", 4, "k,j", ROWS);
    table("jk", 4, "j,k", ROWS);
    Plan plan = sameRows("SELECT x.v FROM kj x JOIN jk y USING (j, k) JOIN kj z USING (k, j)");
    assertThat(plan.scans()).hasSize(2);
    assertThat(plan.shuffles()).isOne();
  }

  @Test
  void aggregatesKeepTheirPartitioningInAnyOnOrder() {
    Plan plan =
        sameRows(
            "SELECT * FROM (SELECT k, j, sum(v) s FROM b0 GROUP BY k, j) JOIN (SELECT k, j, max(v) m FROM b0 GROUP BY k, j) USING (j, k)");
    assertThat(plan.laneCounts()).containsExactly(2);
    assertThat(plan.shuffles()).isEqualTo(2);
  }

  @Test
  void sortedCacheAndWindowAreLanesAsTheyAre() {
    set(AQE, false);
    spark
        .table("b0")
        .repartition(4, new Column("k"))
        .sortWithinPartitions("k")
        .createOrReplaceTempView("cached");
    spark.catalog().cacheTable("cached");
    Plan plan =
        sameRows(
            "SELECT * FROM b4 JOIN cached USING (k) JOIN (SELECT k, rank() OVER (PARTITION BY k ORDER BY v) r FROM b4) USING (k)");
    spark.catalog().uncacheTable("cached");

    assertThat(plan.laneCounts()).containsExactly(3);
    assertThat(plan.shuffles()).isZero();
    assertThat(plan.sorts()).as("the window's own").isOne();
  }

  @Test
  void unsortedBucketsAreSortedInTheScan() {
    spark.sql(ROWS).write().bucketBy(4, "k").saveAsTable("unsorted");
    assertThat(merges(2, "SELECT * FROM b4 JOIN unsorted USING (k)").reasons())
        .contains("The lane unsorted is sorted", "sortBy(k)");
  }

  @Test
  void shuffledLanesAreCoalesced() {
    set("spark.sql.shuffle.partitions", 50);
    Plan plan =
        sameRows(
            "SELECT * FROM b0 x FULL JOIN b0 y USING (k) FULL JOIN (SELECT k FROM b0) z USING (k)");
    assertThat(plan.laneCounts()).containsExactly(3);
    assertThat(plan.all(AQEShuffleReadExec.class))
        .hasSize(3)
        .allMatch(AQEShuffleReadExec::hasCoalescedPartition);
  }

  @Test
  void smallTableIsBroadcastUnlessCoSorted() {
    set(BROADCAST, "10m");
    merges(2, "SELECT * FROM b4 JOIN b16 USING (k)");
    assertThat(sameRows("SELECT * FROM b4 JOIN b0 USING (k)").all(BroadcastHashJoinExec.class))
        .hasSize(1);
  }

  @Test
  void laneThatTurnsOutSmallIsBroadcast() {
    set("spark.sql.adaptive.autoBroadcastJoinThreshold", "1m");
    Plan plan = sameRows("SELECT * FROM b0 x JOIN (SELECT k FROM b0 WHERE v % 2 = 0) USING (k)");
    assertThat(plan.all(BroadcastHashJoinExec.class)).hasSize(1);
    assertThat(plan.reasons()).contains("b0 with b0", "broadcasts");
  }

  @Test
  void skewIsStillSplit() {
    set("spark.sql.adaptive.skewJoin.skewedPartitionThresholdInBytes", "1k");
    set("spark.sql.adaptive.advisoryPartitionSizeInBytes", "1k");
    Plan plan =
        sameRows(
            "SELECT sum(x.id) FROM (SELECT IF(id % 50 = 0, id, 1) k, id FROM range(0, 20000, 1, 4)) x JOIN b0 USING (k)");
    assertThat(plan.all(SortMergeJoinExec.class))
        .singleElement()
        .matches(SortMergeJoinExec::isSkewJoin);
    assertThat(plan.reasons()).contains("skewed");
  }

  @Test
  void scanPrunesPartitionsBucketsAndColumns() {
    Plan plan =
        merges(2, "SELECT x.k FROM days x JOIN b4 y ON x.k = y.k WHERE x.j = 1 AND x.k = 7");
    assertThat(plan.metric(LockstepScan.class, "numFiles")).isEqualTo(4 + 4);
    assertThat(plan.scans().get(0).toString())
        .contains("1 out of 4", "EqualTo(k,7)", "ReadSchema: struct<k:bigint>");
  }

  @ParameterizedTest
  @ValueSource(booleans = {true, false})
  void partitionsArePrunedDynamically(boolean adaptive) {
    set(AQE, adaptive);
    Plan plan =
        merges(
            2,
            "SELECT /*+ BROADCAST(l) */ x.v, y.v w FROM days x JOIN b4 y ON x.k = y.k JOIN labels l ON x.j = l.j WHERE label = 'day1'");
    assertThat(plan.scans().get(0).metrics().apply("numPartitions").value()).isOne();
  }

  @Test
  void runtimeFilterIsApplied() {
    set("spark.sql.optimizer.runtime.bloomFilter.applicationSideScanSizeThreshold", 0);
    Plan plan = sameRows("SELECT * FROM b4 x JOIN b4 y USING (k) WHERE y.v < 5");
    assertThat(plan.laneCounts()).containsExactly(2);
    assertThat(plan.scans().get(0).metrics().apply("numOutputRows").value()).isLessThan(100);
    assertThat(plan.scans().get(0).subqueries().size()).isPositive();
  }

  @Test
  void metadataColumnsAndOtherFormatsUseSparksScan() {
    spark.sql(ROWS).write().format("orc").bucketBy(4, "k").sortBy("k").saveAsTable("orc");
    Plan plan =
        sameRows(
            "SELECT x._metadata.row_index, y.v FROM b4 x JOIN orc y ON x.k = y.k JOIN b4 z ON x.k = z.k");
    assertThat(plan.all(FileSourceScanExec.class)).hasSize(2);
    assertThat(plan.shuffles()).isZero();
    assertThat(plan.reasons()).contains("_metadata", "store it as Parquet");
  }
}
