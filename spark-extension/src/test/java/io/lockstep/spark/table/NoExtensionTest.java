package io.lockstep.spark.table;

import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import io.lockstep.spark.SparkLine;
import java.util.List;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Row;
import org.junit.jupiter.api.Test;

/** With the jar alone, each kind of write is right, or is refused before anything changes. */
class NoExtensionTest extends TableTestBase {
  private static final String REMEDY = "io.lockstep.spark.LockstepExtensions";

  @Test
  void savesByPathAndInsertsIntoUnpartitionedTablesWork() {
    keyed(rows(stock, 50, 60), 2).save(path);
    writer(rows(stock, 0, 5), "overwrite").save(path);
    load(stock, path).createOrReplaceTempView("view");
    stock.sql("INSERT INTO view VALUES (5, 'v5', 2)");
    assertRows(stock.table("view"), rows(0, 6));
    stock.sql("CREATE TABLE t USING lockstep LOCATION '" + path + "'");
    stock.sql("INSERT OVERWRITE t SELECT * FROM t WHERE k > 1");
    assertRows(stock.table("t"), rows(2, 6));
    writer(rows(stock, 6, 8), "append").save(path);
    assertRows(stock.table("t"), rows(2, 8));
    assertSound();
  }

  @Test
  void insertsIntoPartitionedTablesAreRefused() {
    keyed(rows(stock, 0, 9), 2).partitionBy("p").save(path);
    load(stock, path).createOrReplaceTempView("view");
    stock.sql("CREATE TABLE t USING lockstep LOCATION '" + path + "'");
    // Spark 3.5 does not print the paths, of which one is the remedy.
    String refusal = SparkLine.isAtLeast("4.0") ? REMEDY : "single path";
    for (String table : List.of("view", "t")) {
      assertRefused(() -> stock.sql("INSERT INTO " + table + " VALUES (1, 'a', 1)"), refusal);
      assertRefused(
          () -> stock.sql("INSERT OVERWRITE " + table + " PARTITION (p = 1) VALUES (1, 'a')"),
          refusal);
      assertRows(stock.table(table), rows(0, 9));
    }
    assertRefused(() -> stock.sql("SHOW PARTITIONS t"), "not partitioned");
    assertRefused(() -> stock.sql("ALTER TABLE t DROP IF EXISTS PARTITION (p = 1)"), "partition");
  }

  @Test
  void sparksPlainCopyOfTheRelationCannotBeOverwrittenEither() {
    assumeTrue(SparkLine.isAtLeast("4.0"), "Only later versions make that copy");
    keyed(rows(stock, 0, 9), 2).save(path);
    stock.sql("CREATE TABLE t USING lockstep LOCATION '" + path + "'");
    assertRows(stock.table("t"), rows(0, 9));
    assertRefused(() -> stock.sql("INSERT OVERWRITE t WITH (x = 1) VALUES (1, 'a', 1)"), REMEDY);
  }

  @Test
  void creatingATableThroughTheCatalogIsRefused() {
    Dataset<Row> rows = rows(stock, 0, 9);
    assertRefused(() -> keyed(rows, 2).bucketBy(4, "v").saveAsTable("t"), REMEDY, "save(path)");
    assertRefused(
        () -> stock.sql("CREATE TABLE t (k INT) USING lockstep OPTIONS (key 'k')"), REMEDY);
    assertRefused(
        () -> stock.sql("CREATE TABLE t USING lockstep OPTIONS (key 'k') AS SELECT 1 k"), REMEDY);
    assertThat(stock.catalog().tableExists("t")).isFalse();
  }

  @Test
  void aManagedTableSurvivesSaveAsTableAndCanBeTruncated() {
    keyed(rows(0, 9), 2).saveAsTable("t");
    stock
        .sessionState()
        .catalog()
        .createTable(spark.sharedState().externalCatalog().getTable("default", "t"), false, false);
    for (int round = 0; round < 2; round++) {
      // In the second round, Spark has kept the relation and does not ask the source for it.
      assertRefused(() -> keyed(rows(stock, 0, 1), 2).mode("overwrite").saveAsTable("t"), REMEDY);
      assertRefused(() -> keyed(rows(stock, 0, 1), 2).mode("append").saveAsTable("t"), REMEDY);
      if (!SparkLine.isAtLeast("4.0")) {
        assertRefused(() -> stock.table("t"), REMEDY, "load(path)");
        return;
      }
      assertRows(stock.table("t"), rows(0, 9));
    }
    stock.sql("TRUNCATE TABLE t");
    assertThat(stock.table("t").count()).isZero();
    stock.sql("INSERT INTO t VALUES (1, 'v1', 1)");
    assertRows(stock.table("t"), rows(1, 2));
  }
}
