package io.lockstep.spark;

import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assertions.assertDoesNotThrow;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import io.lockstep.spark.exec.LockstepHashJoin;
import io.lockstep.spark.shuffle.BlockExchange;
import java.io.File;
import java.util.Collection;
import java.util.List;
import java.util.concurrent.atomic.AtomicInteger;
import org.apache.commons.io.FileUtils;
import org.apache.commons.io.filefilter.PrefixFileFilter;
import org.apache.commons.io.filefilter.TrueFileFilter;
import org.apache.commons.lang3.reflect.MethodUtils;
import org.apache.spark.MapOutputTrackerMaster;
import org.apache.spark.SparkEnv;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.api.java.UDF1;
import org.apache.spark.sql.types.DataTypes;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

@Tag(SparkTest.RETRIES)
@Tag(SparkTest.TWO_CORES)
class TaskSettingsTest extends SparkTest {
  private static final AtomicInteger ROWS_UNTIL_FAILURE = new AtomicInteger();

  @ParameterizedTest
  @ValueSource(ints = {4, 300})
  void retriedMapTaskNeitherLosesNorRepeatsRows(int partitions) {
    set("spark.sql.shuffle.partitions", partitions);
    set(BATCH_ROWS, 16);
    spark
        .udf()
        .register(
            "flaky",
            (UDF1<Long, Long>)
                value -> {
                  if (ROWS_UNTIL_FAILURE.decrementAndGet() == 0) {
                    throw new IllegalStateException(
                        "The first attempt fails after it has written blocks");
                  }
                  return value;
                },
            DataTypes.LongType);
    String sql =
        "SELECT * FROM (SELECT k, flaky(v0) v FROM (SELECT id % 999 k, id v0 FROM range(0, 3000, 1, 1))) FULL JOIN range(2000) y(k) USING (k)";
    ROWS_UNTIL_FAILURE.set(0);
    List<String> expected = stockRows(() -> spark.sql(sql));
    ROWS_UNTIL_FAILURE.set(2500);
    Dataset<Row> retried = spark.sql(sql);
    assertThat(rows(retried)).isEqualTo(expected);
    assertThat(ROWS_UNTIL_FAILURE.get()).isLessThanOrEqualTo(-3000);
    assertThat(Plan.of(retried).all(BlockExchange.class)).hasSize(2);
  }

  @Test
  void checksumOfAMapTaskFollowsItsRowsAndNotTheirOrder() {
    assumeTrue(SparkLine.isAtLeast("4.1"));
    set("spark.sql.shuffle.orderIndependentChecksum.enabled", true);
    set(AQE, false);
    set(BATCH_ROWS, 16);
    set("spark.sql.classic.shuffleDependency.fileCleanup.enabled", false);

    long forwards = checksumOf("range(0, 999, 1, 1)");

    assertThat(checksumOf("range(998, -1, -1, 1)")).isEqualTo(forwards).isNotZero();
    assertThat(checksumOf("range(0, 998, 1, 1)")).isNotEqualTo(forwards);
  }

  private static long checksumOf(String ids) {
    BlockExchange exchange =
        sameRows(
                "SELECT * FROM (SELECT id % 9 k, nullif(id % 5, 2) n, array(named_struct('s', string(id))) a FROM "
                    + ids
                    + ") FULL JOIN range(9) y(k) USING (k)")
            .all(BlockExchange.class)
            .stream()
            .filter(lane -> lane.output().size() > 1)
            .findFirst()
            .orElseThrow();
    MapOutputTrackerMaster tracker = (MapOutputTrackerMaster) SparkEnv.get().mapOutputTracker();
    Object status =
        tracker.shuffleStatuses().apply(exchange.shuffleDependency().shuffleId()).mapStatuses()[0];
    return assertDoesNotThrow(() -> (Long) MethodUtils.invokeMethod(status, "checksumValue"));
  }

  @Test
  void shuffleFilesThatWereMergedFromSpillsAreDeletedWithTheirShuffle() {
    set(AQE, false);
    set("spark.sql.classic.shuffleDependency.fileCleanup.enabled", false);
    String threshold = "spark.shuffle.spill.numElementsForceSpillThreshold";
    SparkEnv env = SparkEnv.get();
    env.conf().set(threshold, "50");
    try {
      Plan plan = sameRows("SELECT * FROM range(0, 9000, 3) FULL JOIN range(5000) USING (id)");
      int shuffle = plan.all(BlockExchange.class).get(0).shuffleDependency().shuffleId();
      assertThat(filesOf(shuffle)).isNotEmpty();
      env.shuffleManager().unregisterShuffle(shuffle);
      assertThat(filesOf(shuffle)).isEmpty();
    } finally {
      env.conf().remove(threshold);
    }
  }

  private static Collection<File> filesOf(int shuffle) {
    return FileUtils.listFiles(
        folder.resolve("local").toFile(),
        new PrefixFileFilter("shuffle_" + shuffle + "_"),
        TrueFileFilter.INSTANCE);
  }

  @Test
  void taskWithTwoCoresBuildsOnBoth() {
    Plan plan =
        sameRows(
            "SELECT count(*), sum(x.id) FROM range(900000) x JOIN range(0, 900000, 2) y ON x.id = y.id DIV 3");
    assertThat(plan.all(LockstepHashJoin.class)).hasSize(1);
    assertThat(Thread.getAllStackTraces().keySet())
        .anyMatch(thread -> thread.getName().startsWith("lockstep-build"));
  }
}
