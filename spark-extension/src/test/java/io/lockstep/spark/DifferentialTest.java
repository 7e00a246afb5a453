package io.lockstep.spark;

import static org.assertj.core.api.Assertions.assertThat;

import io.lockstep.spark.exec.LockstepHashJoin;
import io.lockstep.spark.exec.LockstepProject;
import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import java.util.stream.IntStream;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.SparkSession;
import org.junit.jupiter.api.Test;

/** Random chains against stock Spark. The same properties give the same queries. */
class DifferentialTest extends SparkTest {
  private static final int FIRST = Integer.getInteger("differential.first", 0);
  private static final int QUERIES = Integer.getInteger("differential.queries", 180);
  private static final int QUERIES_PER_DATA_SET = Math.max(30, QUERIES / 40);

  /** Each turns a small whole number, n, into a key. */
  private static final List<String> KEYS =
      List.of(
          "CASE n WHEN 0 THEN -9223372036854775808L WHEN 1 THEN 9223372036854775807L ELSE n * 1000003L END",
          "CASE n WHEN 0 THEN '' ELSE concat('a-long-shared-prefix-', repeat('é', n % 3), n DIV 3) END",
          "CAST(n - 5 AS INT)",
          "CASE n WHEN 0 THEN double('NaN') WHEN 1 THEN double('-Infinity') ELSE n / 2D END",
          "CAST(n - 6.5 AS DECIMAL(24, 2))",
          "timestamp_seconds(n * 86400)");

  /** Has the same rows in memory, and compiles nothing, as that is most of a small query's time. */
  private SparkSession stock;

  @Test
  void randomChainsGiveSparksRows() {
    stock = spark.newSession();
    stock.conf().set(ENABLED, false);
    stock.conf().set(AQE, false);
    stock.conf().set("spark.sql.shuffle.partitions", 1);
    stock.conf().set("spark.sql.codegen.factoryMode", "NO_CODEGEN");
    List<String> tables = List.of();
    int fused = 0;
    int hashed = 0;
    int derived = 0;
    for (int number = FIRST; number < FIRST + QUERIES; number++) {
      if (number == FIRST || number % QUERIES_PER_DATA_SET == 0) {
        tables = createTables(number / QUERIES_PER_DATA_SET);
      }
      Plan plan = compare(number, tables);
      fused += plan.joins().isEmpty() ? 0 : 1;
      hashed += plan.all(LockstepHashJoin.class).isEmpty() ? 0 : 1;
      derived += plan.all(LockstepProject.class).isEmpty() ? 0 : 1;
      if ((number + 1) % 500 == 0) {
        System.out.println(
            "Up to query "
                + number
                + " all agree; Lockstep ran "
                + fused
                + ", and hashed in "
                + hashed);
      }
    }
    // The others are found empty, or have their joins removed, before any join is run.
    assertThat(fused).isGreaterThan(QUERIES * 8 / 10);
    assertThat(hashed).isBetween(QUERIES / 5, fused - QUERIES / 5);
    assertThat(derived).isGreaterThan(QUERIES / 20);
  }

  private Plan compare(int number, List<String> tables) {
    Random random = new Random(number * 0x9E3779B97F4A7C15L);
    String sql = new RandomQuery(random, tables).sql();
    List<String> expected = rows(stock.sql(sql));
    set("spark.sql.codegen.wholeStage", random.nextInt(3) == 0);
    set(AQE, random.nextBoolean());
    set(BATCH_ROWS, List.of(1, 2, 3, 7, 4096).get(random.nextInt(5)));
    set(SPILL, random.nextBoolean() ? "0" : "64m");
    set(Scribbler.SETTING, random.nextInt(3) == 0);
    set(BROADCAST, random.nextInt(12) == 0 ? "10m" : "-1");
    // Without buckets every lane is shuffled, and most chains are hashed.
    set("spark.sql.sources.bucketing.enabled", random.nextInt(5) > 1);
    set("spark.sql.files.openCostInBytes", random.nextBoolean() ? "1" : "4m");
    Dataset<Row> actual = spark.sql(sql);
    String description = "query " + number + ": " + sql;
    List<String> rows;
    try {
      rows = rows(actual);
    } catch (Exception e) {
      throw new AssertionError(description, e);
    }
    assertThat(rows).as(description).isEqualTo(expected);
    assertThat(Plan.of(actual).reasons()).as(description).doesNotContain("Lockstep was off");
    resetSettings();
    return Plan.of(actual);
  }

  private List<String> createTables(int dataSet) {
    Random random = new Random(dataSet * 0x9E3779B97F4A7C15L);
    int[] buckets = {2, 2, 2, 4, 1, 3, 0};
    List<String> names = new ArrayList<>();
    for (int i = 0; i < buckets.length; i++) {
      String[] appends =
          IntStream.range(0, random.nextInt(3) == 0 ? 3 : 1)
              .mapToObj(append -> randomRows(random, KEYS.get(dataSet % KEYS.size())))
              .toArray(String[]::new);
      names.add("t" + i);
      table("t" + i, buckets[i], i == 2 && random.nextBoolean() ? "k,j" : "k", appends);
      Dataset<Row> written = spark.table("t" + i);
      stock
          .createDataFrame(written.collectAsList(), written.schema())
          .createOrReplaceTempView("t" + i);
    }
    return names;
  }

  private static String randomRows(Random random, String key) {
    return """
    SELECT IF(h %% 9 = 0, NULL, %s) k, IF(h %% 11 = 0, NULL, CAST(h %% 2 AS INT)) j,
      IF(h %% 7 = 0, NULL, h %% 23) v, IF(h %% 5 = 0, NULL, repeat('x', CAST(h %% 13 AS INT))) s
    FROM (SELECT CAST(IF(id %% 5 = 0, 3, pmod(xxhash64(id, %d), 14)) AS INT) n, pmod(xxhash64(%d, id), 1000003) h FROM range(%d))
    """
        .formatted(key, random.nextInt(1000), random.nextInt(1000), 4 + random.nextInt(14));
  }
}
