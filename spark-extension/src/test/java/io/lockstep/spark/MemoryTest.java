package io.lockstep.spark;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.sun.management.UnixOperatingSystemMXBean;
import io.lockstep.spark.exec.LockstepHashJoin;
import io.lockstep.spark.exec.LockstepJoin;
import io.lockstep.spark.exec.LockstepMergeJoin;
import io.lockstep.spark.exec.LockstepScan;
import io.lockstep.spark.shuffle.BlockExchange;
import java.io.IOException;
import java.lang.management.ManagementFactory;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.stream.Stream;
import org.apache.spark.SparkEnv;
import org.apache.spark.api.java.JavaRDD;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.vectorized.ColumnarBatch;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import scala.reflect.ClassTag;

/** These run under a 2 GB heap. Where Spark would take minutes, the answer is worked out. */
class MemoryTest extends FileTest {
  @AfterEach
  void nothingLeaks() throws IOException, InterruptedException {
    awaitIdle();
    assertThat(SparkEnv.get().memoryManager().executionMemoryUsed()).isZero();
    try (Stream<Path> files = Files.walk(folder.resolve("local"))) {
      assertThat(files).noneMatch(file -> file.getFileName().toString().startsWith("temp_local"));
    }
  }

  @Test
  void runLargerThanTheHeapSpillsInAnyLane() throws IOException {
    assertThat(Runtime.getRuntime().maxMemory()).isLessThan(10_000_000L * 256);
    writtenBySpark(
        "SELECT 1L k, concat(repeat('0', 252), id % 1000 + 1000) s FROM range(0, 10000000, 1, 1)",
        Map.of());
    table("two", 1, "k", "SELECT 1L k FROM range(2)");
    table("one", 1, "k", "SELECT 1L k");

    for (String from :
        List.of(
            "t JOIN two USING (k) JOIN one USING (k)",
            "two FULL JOIN t USING (k) JOIN one USING (k)",
            "one JOIN two USING (k) JOIN t USING (k)")) {
      Dataset<Row> result = spark.sql("SELECT count(*), sum(octet_length(s)) FROM " + from);
      assertThat(result.collectAsList().get(0).mkString(",")).isEqualTo("20000000,5120000000");
      assertThat(Plan.of(result).laneCounts()).containsExactly(3);
      assertThat(Plan.of(result).metric(LockstepMergeJoin.class, "spillSize") > 2_000_000_000L)
          .isEqualTo(!from.startsWith("t "));
      assertThat(Plan.of(result).metric(LockstepMergeJoin.class, "peakMemory"))
          .isLessThan(100 << 20);
    }
  }

  /** The second case has one key. Spark's estimate of the wide side is a tenth of its size. */
  @ParameterizedTest
  @CsvSource({"id, 1, 10000000", "id DIV id, 5000000, 20000000"})
  void buildSideLargerThanTheHeapFinishesInTwoTasks(String key, int probeOneIn, long rows) {
    set("spark.sql.shuffle.partitions", 2);
    set(AQE, false);
    Dataset<Row> result =
        spark.sql(
            """
            SELECT count(*), sum(octet_length(s)) FROM (SELECT %1$s k FROM range(1, 10000001) WHERE id %% %2$d = 0)
            JOIN (SELECT %1$s k, concat(repeat('0', 252), id %% 1000 + 1000) s FROM range(1, 10000001)) USING (k)\
            """
                .formatted(key, probeOneIn));
    assertThat(result.collectAsList().get(0).mkString(",")).isEqualTo(rows + "," + rows * 256);
    assertThat(Plan.of(result).metric(LockstepHashJoin.class, "spillSize"))
        .isGreaterThan(2_000_000_000L);
  }

  @Test
  void mapTaskBuffersLittleAtTwoThousandPartitions() {
    set("spark.sql.shuffle.partitions", 2000);
    Dataset<Row> result =
        spark.sql(
            "SELECT sum(octet_length(s)) FROM (SELECT id, concat(repeat('0', 246), id + 1000000000) s FROM range(0, 1000000, 1, 1)) JOIN range(1000000) USING (id)");
    assertThat(result.collectAsList().get(0).getLong(0)).isEqualTo(256_000_000);
    assertThat(Plan.of(result).metric(BlockExchange.class, "peakMemory")).isBetween(1L, 80L << 20);
  }

  @Test
  void sortAboveAFullHashTableStillGetsMemory() {
    set("spark.sql.shuffle.partitions", 2);
    set(AQE, false);
    String rows = "(SELECT id k, concat(repeat('0', 96), id % 1000 + 1000) s FROM range(2500000))";
    Dataset<Row> result =
        spark.sql(
            "SELECT max(n) FROM (SELECT row_number() OVER (PARTITION BY y.s, x.k ORDER BY x.k) n FROM %1$s x JOIN %1$s y USING (k))"
                .formatted(rows));
    assertThat(result.collectAsList().get(0).getInt(0)).isOne();
    assertThat(Plan.of(result).all(LockstepHashJoin.class)).hasSize(1);
    assertThat(Plan.of(result).shuffles())
        .as("the lanes' and the total's, so none before the sort")
        .isEqualTo(3);
  }

  @Test
  void countOfAProductPassesTheLargestInt() {
    table("square", 1, "k", "SELECT 1 k FROM range(47000)");
    Dataset<Row> result = spark.sql("SELECT count(*) FROM square x JOIN square y USING (k)");

    assertThat(result.collectAsList().get(0).getLong(0)).isEqualTo(47_000L * 47_000);
    assertThat(Plan.of(result).metric(LockstepMergeJoin.class, "numOutputRows"))
        .isEqualTo(47_000L * 47_000);
  }

  @Test
  void memoryDoesNotFollowTheSizeOfABucket() {
    table("small", 1, "k", "SELECT id k, xxhash64(id) v FROM range(200000)");
    table("large", 1, "k", "SELECT id k, xxhash64(id) v FROM range(2000000)");
    assertThat(peakOfSelfJoin("large"))
        .isLessThan(peakOfSelfJoin("small") * 5 / 4)
        .isLessThan(4 << 20);
  }

  private static long peakOfSelfJoin(String table) {
    Plan plan =
        merges(2, "SELECT max(x.v), min(y.v) FROM %1$s x JOIN %1$s y USING (k)".formatted(table));
    return plan.metric(LockstepMergeJoin.class, "peakMemory")
        + plan.metric(LockstepScan.class, "peakMemory");
  }

  @Test
  void batchesAreBoundedInBytes() {
    set(AQE, false);
    table("wide", 1, "k", "SELECT 1 k, concat(id, repeat('x', 500000)) s FROM range(3)");
    table("long", 1, "k", "SELECT 1 k FROM range(5000)");
    LockstepJoin join = Plan.of(spark.sql("SELECT s FROM long JOIN wide USING (k)")).joins().get(0);

    List<Integer> sizes =
        JavaRDD.fromRDD(join.executeColumnar(), ClassTag.apply(ColumnarBatch.class))
            .map(ColumnarBatch::numRows)
            .collect();
    assertThat(sizes).allMatch(rows -> rows <= 8);
    assertThat(sizes.stream().mapToInt(rows -> rows).sum()).isEqualTo(15_000);
  }

  @Test
  void thousandFilesInABucketAreMergedWithFewOpen() throws IOException {
    Path file = writtenBySpark("SELECT id k, id * 3 v FROM range(0, 500, 1, 1)", Map.of());
    for (int copy = 1; copy < 1000; copy++) {
      Files.copy(file, file.resolveSibling(FILE_NAME.replace("test", "copy" + copy)));
    }
    spark.catalog().refreshTable("t");
    table("probe", 1, "k", "SELECT id * 2 k FROM range(300)");
    set(BATCH_ROWS, 100);
    set(SPILL, "100k");
    UnixOperatingSystemMXBean system =
        (UnixOperatingSystemMXBean) ManagementFactory.getOperatingSystemMXBean();
    long before = system.getOpenFileDescriptorCount();
    long most = before;
    Dataset<Row> result = spark.sql("SELECT count(*), sum(v) FROM probe JOIN t USING (k)");
    CompletableFuture<List<Row>> rows = CompletableFuture.supplyAsync(result::collectAsList);
    while (!rows.isDone()) {
      most = Math.max(most, system.getOpenFileDescriptorCount());
    }

    assertThat(rows.join().get(0).mkString(",")).isEqualTo("250000," + 1000L * 3 * 249 * 250);
    assertThat(Plan.of(result).metric(LockstepScan.class, "spillSize")).isPositive();
    assertThat(most - before).isLessThan(100);
  }

  @Test
  void failureWhileSpillingLeavesNothing() {
    table("run", 1, "k", "SELECT 1 k, id v FROM range(100000)");
    set(SPILL, "100k");
    assertThatThrownBy(() ->
            spark
                .sql(
                    "SELECT count(*) FROM run x JOIN run y ON x.k = y.k AND 1 / (x.v + y.v - 90000) < 9")
                .collect())
        .hasMessageContaining("DIVIDE_BY_ZERO");
  }

  @Test
  @Timeout(60)
  void endlessJoinThatGivesNoRowCanBeCancelled() throws InterruptedException {
    table("run", 1, "k", "SELECT 1 k, id v FROM range(1000000)");
    set(SPILL, 0);
    Dataset<Row> endless =
        spark.sql("SELECT * FROM run x JOIN run y ON x.k = y.k AND x.v + y.v < 0");
    CompletableFuture<List<Row>> rows = CompletableFuture.supplyAsync(endless::collectAsList);
    while (SparkEnv.get().memoryManager().executionMemoryUsed() == 0) {
      Thread.sleep(20);
    }
    spark.sparkContext().cancelAllJobs();

    assertThatThrownBy(rows::join).hasMessageContaining("cancelled");
    assertThat(Plan.of(endless).laneCounts()).containsExactly(2);
    awaitIdle();
  }

  private static void awaitIdle() throws InterruptedException {
    while (spark.sparkContext().statusTracker().getExecutorInfos()[0].numRunningTasks() > 0) {
      Thread.sleep(20);
    }
  }
}
