package io.lockstep.spark;

import static org.assertj.core.api.Assertions.assertThat;

import io.lockstep.spark.exec.LockstepHashJoin;
import io.lockstep.spark.exec.LockstepJoin;
import io.lockstep.spark.exec.LockstepMergeJoin;
import io.lockstep.spark.shuffle.BlockExchange;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.catalyst.plans.logical.Statistics;
import org.apache.spark.sql.execution.SortExec;
import org.apache.spark.sql.execution.SparkPlanInfo;
import org.apache.spark.sql.execution.exchange.ReusedExchangeExec;
import org.apache.spark.sql.execution.exchange.ShuffleExchangeExec;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Lanes in no order: which join takes them, and how they cross the shuffle. */
class HashJoinTest extends SparkTest {

  @BeforeAll
  static void createTables() {
    for (int i = 0; i < 3; i++) {
      table(
          "u" + i,
          0,
          "k",
          """
          SELECT IF(id %% 50 = 0, NULL, pmod(xxhash64(id, %1$d), 2000)) k, id v%1$d, IF(id %% 7 = 0, NULL, string(id)) s%1$d
          FROM range(3000)\
          """
              .formatted(i));
    }
    table("sorted", 4, "k", "SELECT id k, id w FROM range(1500)");
  }

  private static Plan hashes(int lanes, String sql) {
    Plan plan = sameRows(sql);
    assertThat(plan.all(LockstepHashJoin.class)).as(plan.toString()).hasSize(1);
    assertThat(plan.laneCounts()).containsExactly(lanes);
    assertThat(plan.sorts()).isZero();
    return plan;
  }

  @ParameterizedTest
  @ValueSource(strings = {"INNER", "LEFT", "RIGHT", "FULL", "SEMI", "ANTI"})
  void chainShufflesEachLaneOnceInBlocksWhetherOrNotItSpills(String type) {
    for (String threshold : List.of("64m", "0")) {
      set(SPILL, threshold);
      set(AQE, threshold.equals("0"));
      Plan plan =
          hashes(
              3, "SELECT * FROM u0 %1$s JOIN u1 USING (k) %1$s JOIN u2 USING (k)".formatted(type));
      assertThat(plan.all(BlockExchange.class)).hasSize(3).hasSize(plan.shuffles());
      assertThat(plan.metric(LockstepHashJoin.class, "spillSize") > 0)
          .isEqualTo(threshold.equals("0"));
      assertThat(plan.metric(LockstepHashJoin.class, "buildDataSize")).isPositive();
      assertThat(plan.metric(BlockExchange.class, "shuffleBytesWritten")).isPositive();
    }
  }

  @ParameterizedTest
  @ValueSource(strings = {"64m", "0"})
  void lanesLargerThanTheCacheAreJoinedInTurns(String threshold) {
    set(SPILL, threshold);
    set("spark.sql.shuffle.partitions", 2);
    String rows =
        "(SELECT IF(id %% 99 = 0, NULL, pmod(xxhash64(id, %d), 300000)) k, id v, md5(string(id)) s, array(id) l FROM range(200000))";
    hashes(
        3,
        """
        SELECT count(*), sum(hash(x.k, x.s, z.l, z.s, c)) FROM
          (SELECT x.k, x.v + y.v c, y.s FROM %s x FULL JOIN %s y ON x.k = y.k AND x.v %% 7 != y.v %% 5) x
          FULL JOIN %s z ON x.k = z.k AND x.c > z.v\
        """
            .formatted(rows.formatted(1), rows.formatted(2), rows.formatted(3)));
  }

  @ParameterizedTest
  @ValueSource(strings = {"INNER", "FULL"})
  void turnsOfDigestsMayLackALaneOrHaveOtherLengths(String type) {
    set("spark.sql.shuffle.partitions", 1);
    String rows = "(SELECT IF(id = 500, 'short', md5(string(id))) k, id %s FROM range(%s))";
    hashes(
        3,
        "SELECT count(*), sum(hash(k, x, y, z)) FROM %2$s %1$s JOIN %3$s USING (k) %1$s JOIN %4$s USING (k)"
            .formatted(
                type,
                rows.formatted("x", "70000"),
                rows.formatted("y", "400, 60000"),
                rows.formatted("z", "495, 505")));
  }

  @Test
  void farLargerFirstLaneIsStreamedAndNotHeld() {
    set("spark.sql.shuffle.partitions", 1);
    Plan plan =
        hashes(
            2,
            "SELECT count(*), sum(x.v), sum(y.id) FROM (SELECT id % 300000 id, xxhash64(id) DIV 9999999 v FROM range(3000000)) x FULL JOIN range(200000, 320000) y USING (id)");
    assertThat(plan.metric(LockstepHashJoin.class, "peakMemory"))
        .isLessThan(plan.metric(BlockExchange.class, "shuffleBytesWritten"));
  }

  @Test
  void joinInASubqueryOfAnExpressionThatExecutorsCompile() {
    set(AQE, false);
    set("spark.sql.codegen.wholeStage", false);
    String count = "(SELECT count(*) FROM u0 JOIN u1 USING (k))";
    Plan plan = sameRows("SELECT %1$s + v2 a, (%1$s + v2) * 2 b FROM u2".formatted(count));
    assertThat(plan.toString()).contains("LockstepHashJoin", "in columnar blocks");
  }

  @Test
  void sortedLaneIsNeitherShuffledNorHashed() {
    Plan plan = sameRows("SELECT * FROM u0 JOIN sorted USING (k) LEFT JOIN u1 USING (k)");
    assertThat(plan.all(LockstepMergeJoin.class))
        .singleElement()
        .asString()
        .contains("Lanes to sort: [1, 3]");
    assertThat(plan.all(BlockExchange.class)).hasSize(2).hasSize(plan.shuffles());
  }

  @Test
  void mergeHintIsKept() {
    assertThat(
            sameRows("SELECT /*+ MERGE(u1) */ * FROM u0 JOIN u1 USING (k)")
                .all(LockstepMergeJoin.class))
        .hasSize(1);
  }

  @Test
  void sparksPreferenceForHashingIsTakenUp() {

    set("spark.sql.join.preferSortMergeJoin", false);
    set(BROADCAST, "1k");
    set("spark.sql.shuffle.partitions", 100);
    hashes(2, "SELECT * FROM u0 JOIN (SELECT k FROM u1 WHERE s1 != '') USING (k)");
  }

  @Test
  void largerSideIsStreamed() {
    Plan plan =
        hashes(
            2,
            "SELECT * FROM range(10) x LEFT JOIN (SELECT id % 1000 id FROM range(5000)) y ON x.id * 2 = y.id");
    assertThat(plan.metric(LockstepHashJoin.class, "lane2Rows")).isEqualTo(10);
  }

  @ParameterizedTest
  @ValueSource(booleans = {true, false})
  void orderThatIsNeededAboveComesFromAMerge(boolean adaptive) {
    set(AQE, adaptive);
    Plan window = sameRows("SELECT k, sum(v1) OVER (PARTITION BY k) n FROM u0 JOIN u1 USING (k)");
    assertThat(window.all(LockstepMergeJoin.class)).hasSize(1);
    assertThat(window.all(SortExec.class)).isEmpty();

    String path = folder.resolve("ordered-" + adaptive).toString();
    spark
        .sql("SELECT k, v0 % 3 p FROM u0 JOIN u1 USING (k) SORT BY p, k")
        .write()
        .partitionBy("p")
        .parquet(path);
    Dataset<Row> descents =
        spark.sql(
            """
            SELECT * FROM (SELECT k, lag(k) OVER (PARTITION BY _metadata.file_path ORDER BY _metadata.row_index) before FROM parquet.`%s`)
            WHERE before > k\
            """
                .formatted(path));
    assertThat(descents.collectAsList()).isEmpty();
  }

  @ParameterizedTest
  @ValueSource(booleans = {true, false})
  void sortThatStartsWithTheKeyGetsRunsFromAMerge(boolean adaptive) {
    set(AQE, adaptive);
    String ranks = "SELECT v0, v1, rank() OVER (PARTITION BY %s ORDER BY v0, v1) FROM u0 ";
    for (String sql :
        List.of(
            ranks.formatted("k") + "JOIN u1 USING (k)",
            ranks.formatted("k") + "FULL JOIN u1 USING (k)",
            ranks.formatted("coalesce(u1.k, u0.k)") + "FULL JOIN u1 ON u0.k = u1.k AND s0 = s1",
            "SELECT k, v0, v1 FROM u0 JOIN u1 USING (k) ORDER BY 1, 2, 3")) {
      assertThat(sameRows(sql).all(LockstepMergeJoin.class)).as(sql).hasSize(1);
    }
    for (String sql :
        List.of(
            ranks.formatted("s1") + "JOIN u1 USING (k)",
            "SELECT k FROM u0 JOIN u1 USING (k) ORDER BY k")) {
      assertThat(sameRows(sql).all(LockstepHashJoin.class)).as(sql).hasSize(1);
    }
  }

  @Test
  void adaptiveExecutionSeesRowsAndNotBlocks() {
    set("spark.sql.shuffle.partitions", 1);
    String sql = "SELECT x.k, v0, v1 FROM u0 x JOIN u1 y ON x.k = y.k ORDER BY 1, 2, 3 LIMIT 5";
    List<Statistics> ours =
        hashes(2, sql).all(BlockExchange.class).stream()
            .map(BlockExchange::runtimeStatistics)
            .toList();
    set(ENABLED, false);
    Dataset<Row> stock = spark.sql(sql);
    stock.collect();
    assertThat(ours)
        .isEqualTo(
            Plan.of(stock).all(ShuffleExchangeExec.class).stream()
                .map(ShuffleExchangeExec::runtimeStatistics)
                .toList());
  }

  @ParameterizedTest
  @ValueSource(booleans = {true, false})
  void equalExchangesAreReused(boolean adaptive) {
    set(AQE, adaptive);
    set("spark.sql.files.openCostInBytes", 1);
    Plan plan = hashes(2, "SELECT * FROM u0 x FULL JOIN u0 y USING (k)");
    assertThat(plan.all(ReusedExchangeExec.class)).hasSize(1);
    assertThat(plan.scans()).hasSize(1);
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "id % 2 = 0",
        "tinyint(id)",
        "smallint(-id)",
        "int(-id)",
        "-id * 99999999999",
        "string(id)",
        "binary(repeat('é', int(id)))",
        "date_from_unix_date(int(id))",
        "timestamp_seconds(id)",
        "CAST(id / 4 AS DECIMAL(9, 2))",
        "CAST(id AS DECIMAL(30, 1))",
        "float(id / 3)",
        "double(id / -3)"
      })
  void blocksGoToThePartitionsThatSparkPicks(String key) {
    String rows =
        "SELECT IF(id = 7, NULL, %s) k, IF(id %% 5 = 0, NULL, id) j FROM range(60)".formatted(key);
    table("bucketed", 5, "j,k", rows);
    // Spark rewrites a null-safe join of floats into one on computed keys.
    String equals = key.matches("(float|double).*") ? "=" : "<=>";
    Plan plan =
        sameRows(
            "SELECT count(*) FROM bucketed x JOIN (%1$s) y ON x.k %2$s y.k AND x.j %2$s y.j"
                .formatted(rows, equals));
    assertThat(plan.all(BlockExchange.class)).hasSize(1);
    assertThat(plan.metric(LockstepJoin.class, "numOutputRows")).isGreaterThanOrEqualTo(47);
  }

  @Test
  void splitFilesAreReadOnceEach() {
    spark
        .sql("SELECT id k, xxhash64(id) v FROM range(0, 40000, 1, 1)")
        .write()
        .option("parquet.block.size", 20_000)
        .saveAsTable("groups");
    set("spark.sql.files.openCostInBytes", 1);
    set("spark.sql.files.maxPartitionBytes", "70k");
    Plan plan =
        hashes(2, "SELECT * FROM groups LEFT JOIN u0 USING (k) WHERE v % 3 != 0 AND k > 500");
    assertThat(plan.scans())
        .hasSize(2)
        .first()
        .matches(scan -> scan.executeColumnar().getNumPartitions() > 4);
    assertThat(
            hashes(2, "SELECT g._metadata.row_index, s0 FROM groups g JOIN u0 ON g.k = u0.k")
                .scans())
        .hasSize(1);
    assertThat(
            hashes(2, "SELECT * FROM (SELECT k, input_file_name() f FROM groups) JOIN u0 USING (k)")
                .scans())
        .hasSize(1);
  }

  @Test
  void aSubquerysThreadCanDescribeNodesThatAreWaitingForIt() throws Exception {
    set(AQE, false);
    Plan plan = sameRows("SELECT * FROM range(9) JOIN range(7) USING (id)");

    synchronized (plan.all(BlockExchange.class).get(0)) {
      synchronized (plan.joins().get(0)) {
        assertThat(
                CompletableFuture.supplyAsync(() -> SparkPlanInfo.fromSparkPlan(plan.root()))
                    .get(30, TimeUnit.SECONDS))
            .isNotNull();
      }
    }
  }
}
