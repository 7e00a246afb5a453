package io.lockstep.spark;

import static org.assertj.core.api.Assertions.assertThat;

import io.lockstep.spark.exec.LockstepHashJoin;
import io.lockstep.spark.exec.LockstepMergeJoin;
import io.lockstep.spark.shim.Scala;
import io.lockstep.spark.shuffle.BlockExchange;
import java.util.List;
import java.util.function.Supplier;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.execution.joins.SortMergeJoinExec;
import org.apache.spark.sql.functions;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Iceberg and Delta tables, beside those projects' own extensions. */
@Tag(SparkTest.LAKEHOUSE)
class LakehouseTest extends SparkTest {
  private static final String CHAIN =
      "FROM ice.a JOIN ice.b USING (k) LEFT JOIN ice.c USING (k) JOIN ice.d USING (k)";

  @BeforeAll
  static void createIcebergTables() {
    for (String name : List.of("a", "b", "c", "d")) {
      spark.sql(
          "CREATE TABLE ice.%1$s (k BIGINT, %1$s STRING) USING iceberg PARTITIONED BY (bucket(8, k)) TBLPROPERTIES ('format-version' = '2', 'write.delete.mode' = 'merge-on-read')"
              .formatted(name));
    }
    spark.sql("INSERT INTO ice.a SELECT nullif(id % 300, 7), string(id) FROM range(400)");
    spark.sql("INSERT INTO ice.b SELECT id * 2, string(id) FROM range(100)");
    spark.sql("INSERT INTO ice.b SELECT id * 3, string(id) FROM range(100)");
    // Most of this table's buckets are missing.
    spark.sql("INSERT INTO ice.c VALUES (6, 'six'), (12, 'twelve')");
    spark.sql("INSERT INTO ice.d SELECT id, string(id) FROM range(250)");
    spark.sql("DELETE FROM ice.d WHERE k % 5 = 0");
  }

  @BeforeEach
  void reportBuckets() {
    set("spark.sql.iceberg.planning.preserve-data-grouping", true);
  }

  @ParameterizedTest
  @ValueSource(booleans = {true, false})
  void chainOfBucketedIcebergTablesIsOneNodeWithNoShuffle(boolean adaptive) {
    set(AQE, adaptive);
    for (String select :
        List.of(
            "SELECT * " + CHAIN,
            "SELECT k, count(c), sum(length(d)) " + CHAIN + " WHERE a > b GROUP BY k")) {
      Plan plan = sameRows(select);

      assertThat(plan.laneCounts()).as(plan.toString()).containsExactly(4);
      assertThat(plan.shuffles()).isZero();
      assertThat(plan.all(LockstepHashJoin.class)).hasSize(select.contains("GROUP") ? 1 : 0);
    }
  }

  @ParameterizedTest
  @ValueSource(strings = {"FULL", "RIGHT", "SEMI", "ANTI"})
  void everyJoinTypeKeepsRowsOfMissingBuckets(String type) {
    for (String tables : List.of("ice.a x %s JOIN ice.c y", "ice.c x %s JOIN ice.a y")) {
      Plan plan =
          sameRows("SELECT * FROM " + tables.formatted(type) + " ON x.k = y.k AND x.k + y.k < 20");

      assertThat(plan.laneCounts()).containsExactly(2);
      assertThat(plan.shuffles()).isZero();
    }
  }

  @Test
  void sortThatSparkDroppedStillHolds() {
    Supplier<Dataset<Row>> query =
        () ->
            spark
                .sql("SELECT k " + CHAIN)
                .sortWithinPartitions("k")
                .groupBy(functions.spark_partition_id())
                .agg(functions.collect_list("k"));

    assertThat(sameRows(query).all(LockstepMergeJoin.class)).hasSize(1);
  }

  @Test
  void icebergTablesThatReportNoBucketsAreShuffledOnce() {
    set("spark.sql.iceberg.planning.preserve-data-grouping", false);

    Plan plan = sameRows("SELECT * " + CHAIN);

    assertThat(plan.laneCounts()).containsExactly(4);
    assertThat(plan.all(BlockExchange.class)).hasSize(4);
  }

  @Test
  void joinThatSparkMustShuffleHasAReason() {
    set(AQE, false);

    Plan plan = sameRows("SELECT * FROM ice.a JOIN ice.b USING (k) JOIN range(99) r(k) USING (k)");

    assertThat(plan.laneCounts()).containsExactly(2);
    assertThat(plan.all(SortMergeJoinExec.class)).hasSize(1);
    assertThat(plan.reasons()).contains("storage partitions");
  }

  @Test
  void deltaTablesAreHashedWithTheirDeletionsAndMappedColumns() {
    // Even the smallest Parquet files would be read by Lockstep's scan.
    set("spark.sql.files.openCostInBytes", 1);
    spark.sql(
        "CREATE TABLE dv USING delta TBLPROPERTIES ('delta.enableDeletionVectors' = 'true') AS SELECT id k, id v FROM range(300)");
    spark.sql("DELETE FROM dv WHERE k % 3 = 0");
    spark.sql(
        "CREATE TABLE mapped USING delta TBLPROPERTIES ('delta.columnMapping.mode' = 'name') AS SELECT id * 2 k, string(id) s FROM range(200)");

    Plan plan = sameRows("SELECT * FROM dv FULL JOIN mapped USING (k)");

    assertThat(plan.all(LockstepHashJoin.class)).hasSize(1);
    assertThat(plan.scans()).isEmpty();
    assertThat(spark.table("dv").count()).isEqualTo(200);
  }

  @Test
  void deltaMergeGivesSparksRows() {
    for (String name : List.of("merged_true", "merged_false")) {
      spark.sql("CREATE TABLE " + name + " USING delta AS SELECT id k, id v FROM range(100)");
      set(ENABLED, name.endsWith("true"));
      spark.sql(
          "MERGE INTO "
              + name
              + " t USING (SELECT id * 3 k, -id v FROM range(60)) s ON t.k = s.k WHEN MATCHED AND s.k % 2 = 0 THEN DELETE WHEN MATCHED THEN UPDATE SET * WHEN NOT MATCHED THEN INSERT *");
    }

    assertThat(rows(spark.table("merged_true")))
        .hasSize(109)
        .isEqualTo(rows(spark.table("merged_false")));
    assertThat(Scala.list(spark.sharedState().statusStore().executionsList()))
        .anyMatch(run ->
            run.physicalPlanDescription().contains("LockstepHashJoin")
                && run.physicalPlanDescription().contains("merged_true"));
  }
}
