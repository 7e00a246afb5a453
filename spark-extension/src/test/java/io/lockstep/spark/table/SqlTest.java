package io.lockstep.spark.table;

import static org.assertj.core.api.Assertions.assertThat;

import io.lockstep.spark.SparkLine;
import java.util.List;
import java.util.Map;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.catalyst.catalog.BucketSpec;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class SqlTest extends TableTestBase {
  private void assertLayout(String table, int buckets, String key) {
    BucketSpec spec = scanOf(spark.table(table)).relation().bucketSpec().get();
    assertThat(spec.numBuckets()).isEqualTo(buckets);
    assertThat(spec.bucketColumnNames().mkString(",")).isEqualTo(key);
    assertThat(spec.sortColumnNames()).isEqualTo(spec.bucketColumnNames());
  }

  private Dataset<Row> failing() {
    return rows(0, 50).selectExpr("k", "if(k = 30, raise_error('boom'), v) v", "p");
  }

  @ParameterizedTest
  @ValueSource(strings = {"static", "dynamic"})
  void statementsGiveTheSameRowsAsOnSparksParquet(String overwriteMode) {
    spark.conf().set("spark.sql.sources.partitionOverwriteMode", overwriteMode);
    String columns = "(k BIGINT, c CHAR(3), d DATE, s STRING) USING %s PARTITIONED BY (d, s)";
    spark.sql("CREATE TABLE ours " + columns.formatted("lockstep OPTIONS (key 'k', buckets 1)"));
    spark.sql("CREATE TABLE theirs " + columns.formatted("parquet"));
    for (String statement :
        List.of(
            "INSERT INTO %s VALUES (1, 'a', date'2020-01-01', 'x'), (null, null, null, null)",
            "INSERT INTO %s PARTITION (D = '2020-01-01', s = 'y/z') VALUES (2, 'b')",
            "INSERT INTO %s PARTITION (d = '2020-01-02', s) VALUES (3, 'c', 'x'), (4, 'd', 'y')",
            // Spark 3.5 fails to write a default CHAR to its own table, here and below.
            SparkLine.isAtLeast("4.0")
                ? "INSERT INTO %s (s, k) VALUES ('n', 5)"
                : "INSERT INTO %s (s, k, c) VALUES ('n', 5, 'n')",
            "INSERT INTO %s BY NAME SELECT 'x' s, 6 k, date'2020-01-03' d, 'e' c",
            "INSERT OVERWRITE %s PARTITION (d = '2020-01-02', s) VALUES (7, 'f', 'x')",
            "INSERT OVERWRITE %s PARTITION (d = '2020-01-01', s = 'x') IF NOT EXISTS VALUES (8, 'g')",
            "WITH q AS (SELECT 9, 'h') INSERT OVERWRITE %s PARTITION (d = null, s = 'n') TABLE q",
            "ALTER TABLE %s DROP PARTITION (d = '2020-01-01', s = 'y/z')",
            "INSERT OVERWRITE %s VALUES (10, "
                + (SparkLine.isAtLeast("4.0") ? "DEFAULT" : "NULL")
                + ", date'2020-01-03', 'x')",
            "TRUNCATE TABLE %s PARTITION (d = '2020-01-03')",
            "TRUNCATE TABLE %s")) {
      spark.sql(statement.formatted("ours"));
      spark.sql(statement.formatted("theirs"));
      assertThat(texts(spark.table("ours"))).as(statement).isEqualTo(texts(spark.table("theirs")));
      if (!statement.startsWith("TRUNCATE")) {
        assertRows(spark.sql("SHOW PARTITIONS ours"), spark.sql("SHOW PARTITIONS theirs"));
      }
    }
    assertRefused(() -> spark.sql("INSERT INTO ours VALUES (1)"), "ARITY_MISMATCH");
    assertRefused(() -> spark.sql("INSERT INTO ours (c) VALUES ('long')"), "EXCEED_LIMIT_LENGTH");
    assertRefused(() -> spark.sql("ALTER TABLE ours DROP PARTITION (s = 'q')"), "no partition");
    assertRefused(() -> spark.sql("MSCK REPAIR TABLE ours"), "lockstep_verify");
  }

  @Test
  void aPathIsATableNameEverywhere() {
    keyed(rows(0, 9), 2).partitionBy("p").save(path);
    String name = "LockStep.`" + path + "`";
    spark.sql("INSERT INTO " + name + " PARTITION (p = 0) VALUES (?, ?)", new Object[] {9, "v9"});
    spark.sql("INSERT OVERWRITE %1$s SELECT * FROM %1$s WHERE k > 0".formatted(name));
    spark.sql("CREATE TEMP VIEW view AS SELECT * FROM " + name);
    writer(rows(10, 11), "append").save(path);
    assertRows(
        spark.sql(
            "WITH c AS (SELECT k FROM %1$s) SELECT a.* FROM view a JOIN c USING (k) WHERE k IN (SELECT k FROM %1$s)"
                .formatted(name)),
        rows(1, 11));
    if (SparkLine.isAtLeast("4.0")) {
      assertRows(spark.sql("SELECT * FROM IDENTIFIER(:t)", Map.of("t", name)), rows(1, 11));
    }
    assertFails(() -> spark.sql("SELECT * FROM lockstep.`" + path + "x`"), "does not exist");
  }

  @Test
  void theQueryOfAnInsertIsAnalysedToTheEnd() {
    spark.sql("CREATE TABLE padded (c CHAR(4)) USING lockstep OPTIONS (key 'c')");
    spark.sql("CREATE TABLE t (k INT) USING lockstep OPTIONS (key 'k', buckets 2)");
    spark.sql("INSERT INTO padded VALUES ('a'), ('b')");
    spark.sql(
        "INSERT INTO t SELECT /*+ UNKNOWN */ count(*) FROM padded WHERE c = 'a' GROUP BY rand() < 2");
    spark.sql(
        "WITH q AS (SELECT id FROM range(2, 4)) FROM q INSERT INTO t SELECT id WHERE id = 2 INSERT INTO t SELECT id * 10");
    assertThat(texts(spark.table("t"))).containsExactly("1", "2", "20", "30");
  }

  @Test
  void aDatabaseNamedLockstepKeepsItsTables() {
    spark.sql("CREATE DATABASE lockstep");
    keyed(rows(0, 3), 1).saveAsTable("lockstep.t");
    assertRows(spark.table("lockstep.t"), rows(0, 3));
    spark.sql("DROP DATABASE lockstep CASCADE");
  }

  @Test
  void bucketClausesAreHonouredOrRefused() {
    rows(0, 20).createOrReplaceTempView("source");
    spark.sql("CREATE TABLE a USING lockstep CLUSTERED BY (K) INTO 3 BUCKETS AS TABLE source");
    spark.sql(
        "CREATE TABLE b (k INT, v INT) USING lockstep CLUSTERED BY (v, k) SORTED BY (v, k) INTO 5 BUCKETS");
    writer(rows(0, 20), "overwrite").bucketBy(6, "k").sortBy("k").saveAsTable("c");
    spark.sql("CREATE TABLE d (k INT) USING lockstep TBLPROPERTIES ('key' = 'k', 'buckets' = 7)");
    assertLayout("a", 3, "k");
    assertLayout("b", 5, "v,k");
    assertLayout("c", 6, "k");
    assertLayout("d", 7, "k");
    assertRows(spark.table("a"), rows(0, 20));
    Dataset<Row> rows = rows(0, 5);
    assertRefused(
        () -> writer(rows, "append").bucketBy(2, "k").saveAsTable("c"), "6 buckets, not 2");
    assertRefused(() -> keyed(rows, 2).bucketBy(4, "k").saveAsTable("e"), "contradicts");
    assertRefused(
        () -> writer(rows, "append").bucketBy(2, "k").sortBy("v").saveAsTable("e"),
        "sorted by (v)");
    assertRefused(
        () -> spark.sql("CREATE TABLE e (k INT) USING lockstep CLUSTER BY (k)"), "CLUSTER BY");
    assertRefused(
        () -> spark.sql("CREATE TABLE e (k INT) USING lockstep"), "needs the option 'key'");
    assertThat(spark.catalog().tableExists("e")).isFalse();
  }

  @Test
  void saveAsTableHasAllFourModes() {
    keyed(rows(0, 10), 2).partitionBy("p").saveAsTable("t");
    assertRefused(() -> keyed(rows(0, 1), 2).saveAsTable("t"), "TABLE_OR_VIEW_ALREADY_EXISTS");
    writer(rows(50, 60), "ignore").saveAsTable("t");
    writer(rows(10, 20).selectExpr("p", "int(k) k", "v"), "append").saveAsTable("t");
    rows(20, 25).write().insertInto("t");
    assertRows(spark.table("t"), rows(0, 25));
    if (!SparkLine.isAtLeast("4.1")) {
      assertRefused(
          () -> writer(rows(0, 5), "overwrite").saveAsTable("t"), "would drop", "insertInto");
      spark.table("t").where("k < 5").write().mode("overwrite").insertInto("t");
      assertRows(spark.table("t"), rows(0, 5));
      return;
    }
    writer(spark.table("t").where("k < 5"), "overwrite").saveAsTable("t");
    assertRows(spark.table("t"), rows(0, 5));
    writer(rows(30, 31), "overwrite").option("partitionOverwriteMode", "dynamic").saveAsTable("t");
    assertRows(spark.table("t"), rows(0, 5).where("p > 0").union(rows(30, 31)));
    keyed(rows(0, 3).select("v", "k"), 4).mode("overwrite").saveAsTable("t");
    assertLayout("t", 4, "k");
    assertThat(texts(spark.sql("SHOW COLUMNS IN t"))).containsExactly("k", "v");
  }

  @Test
  void aFailedWriteLeavesTheTableThroughEveryRoute() {
    keyed(rows(0, 10), 2).saveAsTable("t");
    failing().createOrReplaceTempView("bad");
    assertRefused(
        () -> writer(failing(), "overwrite").saveAsTable("t"),
        SparkLine.isAtLeast("4.1") ? "boom" : "would drop");
    assertRefused(() -> writer(failing(), "append").saveAsTable("t"), "boom");
    assertRefused(() -> spark.sql("INSERT OVERWRITE t TABLE bad"), "boom");
    assertRefused(
        () -> spark.sql("CREATE TABLE u USING lockstep OPTIONS (key 'k') AS TABLE bad"), "boom");
    assertRefused(() -> rows(0, 1).write().mode("overwrite").saveAsTable("t"), "DROP TABLE first");
    assertRefused(
        () -> rows(0, 1).writeTo("t").using("lockstep").createOrReplace(), "REPLACE TABLE");
    for (String statement :
        List.of(
            "DELETE FROM t WHERE k = 1",
            "UPDATE t SET v = 'x'",
            "ALTER TABLE t DROP COLUMN v",
            "ALTER TABLE t ADD COLUMN d INT DEFAULT 1",
            "CREATE TABLE u (k INT DEFAULT 1) USING lockstep OPTIONS (key 'k')")) {
      assertRefused(
          () -> spark.sql(statement), SparkLine.isAtLeast("4.1") ? "UNSUPPORTED" : "support");
    }
    assertRows(spark.table("t"), rows(0, 10));

    if (SparkLine.isAtLeast("4.1")) {
      rows(0, 4).write().saveAsTable("other");
      assertRefused(() -> keyed(rows(0, 1), 2).mode("overwrite").saveAsTable("other"), "new name");
    }
  }

  @Test
  void anExternalTableFollowsItsFolder() {
    keyed(rows(0, 10), 2).partitionBy("p").save(path);
    String location = " LOCATION '" + path + "'";
    assertRefused(
        () -> spark.sql("CREATE TABLE t USING lockstep OPTIONS (buckets 3)" + location), "not 3");
    assertRefused(
        () ->
            spark.sql("CREATE TABLE IF NOT EXISTS t USING lockstep" + location + " AS SELECT 1 k"),
        "already exists");
    spark.sql("CREATE TABLE t USING lockstep" + location);
    assertRows(spark.table("t"), rows(0, 10));
    writer(rows(stock, 10, 12).selectExpr("*", "1 extra"), "append")
        .option("mergeSchema", true)
        .save(path);
    call("compact", ", 4");
    spark.sql("INSERT INTO t VALUES (12, 'v12', 1, 0)");
    assertRows(spark.sql("SELECT k, v, p FROM t WHERE extra = 1"), rows(10, 13));
    assertLayout("t", 4, "k");
    spark.sql("DROP TABLE t");
    assertThat(load().count()).isEqualTo(13);
  }

  @Test
  void aManagedTableCanGainColumnsBeCachedCopiedAndRenamed() {
    keyed(rows(0, 2), 2).saveAsTable("t");
    spark.sql("ALTER TABLE t ADD COLUMNS (note VARCHAR(2))");
    spark.sql("CACHE TABLE t");
    spark.sql("INSERT INTO t VALUES (2, 'v2', 2, 'hi')");
    assertThat(spark.catalog().isCached("t")).isTrue();
    spark.sql("CREATE TABLE twin LIKE t");
    assertThat(spark.table("twin").count()).isZero();
    spark.sql("ALTER TABLE t RENAME TO renamed");
    spark.sql("INSERT INTO twin TABLE renamed");
    assertThat(texts(spark.table("twin")))
        .containsExactly("0|v0|0|null", "1|v1|1|null", "2|v2|2|hi");
    assertLayout("twin", 2, "k");
    spark.sql("SELECT * FROM lockstep_compact('default.twin', buckets => 3)");
    assertLayout("twin", 3, "k");
  }

  @Test
  void explainingAStatementChangesNothing() {
    keyed(rows(0, 4), 2).saveAsTable("t");
    for (String statement :
        List.of(
            "INSERT OVERWRITE t VALUES (1, 'a', 1)",
            "SELECT * FROM lockstep_compact('t', 8)",
            "CREATE TABLE u USING lockstep OPTIONS (key 'k') AS TABLE t")) {
      assertThat(spark.sql("EXPLAIN " + statement).first().getString(0))
          .contains("LockstepCommand");
    }
    assertRows(spark.table("t"), rows(0, 4));
    assertLayout("t", 2, "k");
    assertThat(spark.catalog().tableExists("u")).isFalse();
  }
}
