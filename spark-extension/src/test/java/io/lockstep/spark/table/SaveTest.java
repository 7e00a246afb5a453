package io.lockstep.spark.table;

import static org.assertj.core.api.Assertions.assertThat;

import io.lockstep.spark.SparkLine;
import io.lockstep.spark.table.format.DataFile;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.apache.commons.lang3.reflect.MethodUtils;
import org.apache.spark.sql.DataFrameWriter;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Row;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class SaveTest extends TableTestBase {
  @ParameterizedTest
  @ValueSource(strings = {"append", "overwrite", "ignore", "errorifexists"})
  void everyModeCreatesATableEvenFromNoRows(String mode) {
    keyed(rows(0, 0), 3).mode(mode).save(path);
    assertThat(load().columns()).containsExactly("k", "v", "p");
    assertThat(load().count()).isZero();
    assertThat(manifest().definition().buckets()).isEqualTo(3);
  }

  @Test
  void modesTreatAnExistingTableAsSparkDoes() {
    keyed(rows(0, 20), 3).save(path);
    assertRefused(
        () -> keyed(rows(20, 30), 3).save(path), "AnalysisException", "PATH_ALREADY_EXISTS");
    writer(rows(20, 30), "ignore").save(path);
    assertRows(load(), rows(0, 20));
    writer(rows(20, 40).select("p", "v", "k").toDF("P", "V", "K"), "append").save(path);
    assertRows(load(), rows(0, 40));
    writer(rows(50, 70), "overwrite").save(path);
    assertRows(load(), rows(50, 70));
    assertThat(manifest().definition().buckets()).isEqualTo(3);
    assertSound();
  }

  @Test
  void anOverwriteMayChangeSchemaAndLayout() {
    keyed(rows(0, 20), 3).partitionBy("p").save(path);
    Dataset<Row> other = spark.sql("SELECT 'a' name, 1.5 price");
    writer(other, "overwrite").option("key", "name").save(path);
    assertRows(load(), other);
    assertThat(manifest().definition().partitionBy()).isEmpty();
  }

  @Test
  void aWriteMakesOneFileForEachBucketAndPartition() {
    spark.conf().set("spark.sql.files.maxRecordsPerFile", 5);
    keyed(rows(0, 600).repartition(7), 5).partitionBy("p").save(path);
    assertThat(manifest().files()).hasSize(15);
    assertThat(manifest().files().stream().map(file -> file.partition() + "" + file.bucket()))
        .doesNotHaveDuplicates();
    assertThat(parquetFiles()).hasSize(15);
    assertThat(DataFile.rows(manifest().files())).isEqualTo(600);
    assertSound();
  }

  @Test
  void theDefaultBucketCountIsAPowerOfTwoFromTheSize() {
    assertThat(defaultBuckets(rows(0, 10), "small")).isEqualTo(1);
    // 8 bytes a row are estimated, and a filter is not: 320 MB.
    Dataset<Row> large = spark.range(40_000_000).toDF("k").where("k % 20000000 = 0");
    assertThat(defaultBuckets(large, "large")).isEqualTo(8);
    Dataset<Row> lane = spark.range(100_000).toDF("k");
    assertThat(defaultBuckets(lane.join(lane, "k").join(lane, "k"), "join")).isEqualTo(1);
    Dataset<Row> unknown = spark.createDataFrame(rows(0, 5).rdd(), rows(0, 5).schema());
    assertThat(defaultBuckets(unknown, "unknown")).isEqualTo(8);
  }

  private int defaultBuckets(Dataset<Row> rows, String name) {
    path = folder.resolve(name).toString();
    writer(rows, "append").option("key", "k").save(path);
    return manifest().definition().buckets();
  }

  @Test
  void dynamicOverwriteReplacesOnlyTheWrittenPartitions() {
    keyed(rows(0, 12), 2).partitionBy("p").save(path);
    writer(rows(30, 31), "overwrite").option("partitionOverwriteMode", " Dynamic ").save(path);
    assertRows(load(), rows(0, 12).where("p != 0").union(rows(30, 31)));

    spark.conf().set("spark.sql.sources.partitionOverwriteMode", "dynamic");
    keyed(rows(31, 32), 2).partitionBy("p").mode("overwrite").save(path);
    writer(rows(0, 0), "overwrite").save(path);
    assertRows(load(), rows(0, 12).where("p = 2").union(rows(30, 32)));

    writer(rows(32, 33), "overwrite").option("partitionOverwriteMode", "static").save(path);
    assertRows(load(), rows(32, 33));
    assertThat(manifest().definition().partitionBy()).containsExactly("p");
  }

  @Test
  void mergeSchemaAddsNullableColumns() {
    keyed(rows(0, 2), 2).partitionBy("p").save(path);
    Dataset<Row> wider = spark.sql("SELECT 2L k, 2 p, array(1) extra");
    assertRefused(() -> writer(wider, "append").save(path), "no column 'extra'", "mergeSchema");
    writer(wider, "append").option("MERGESCHEMA", true).save(path);
    assertThat(texts(load().selectExpr("k", "v", "extra[0]", "p")))
        .containsExactly("0|v0|null|0", "1|v1|null|1", "2|null|1|2");
    assertSound();
  }

  @Test
  void namesAndPathsWorkAsPeopleTypeThem() {
    path = folder.resolve("café [1] 100% {a,b} #x'y").toString();
    Dataset<Row> odd = rows(0, 9).toDF("Order Id", "a,`b`", "x.é");
    writer(odd, "append")
        .option("KEY", " order id , `a,``b``` ")
        .option("Buckets", " 2 ")
        .partitionBy("x.é")
        .save(path + "/");
    writer(odd, "append").option("key", "`Order Id`,`A,``B```").save(path);
    assertThat(manifest().definition().key()).containsExactly("Order Id", "a,`b`");
    assertRows(spark.sql("SELECT * FROM lockstep.`" + path + "`"), odd.union(odd));
    assertThat(call("compact", "").get(0).getInt(2)).isPositive();
    assertThat(call("vacuum", ", '0 seconds'")).isNotEmpty();
    assertSound();
  }

  @Test
  void caseSensitiveSessionsTellNamesApart() {
    spark.conf().set("spark.sql.caseSensitive", true);
    assertRefused(() -> keyed(rows(0, 4).toDF("K", "v", "p"), 2).save(path), "key column 'k'");
    keyed(rows(0, 4).toDF("k", "K", "p"), 2).save(path);
    assertRows(load(), rows(0, 4));
    assertSound();
  }

  @Test
  void aBadNewTableIsRefusedBeforeAnythingIsWritten() {
    Dataset<Row> rows = rows(0, 4);
    assertRefused(() -> writer(rows, "append").save(path), "needs the option 'key'");
    assertRefused(() -> keyed(rows, 2).option("key", "nope").save(path), "'nope'", "k,v,p");
    assertRefused(() -> keyed(rows, 2).option("key", "k,K").save(path), "named twice");
    for (String key : List.of("", " ", "k,", ",k", "k,,v", "`k")) {
      assertRefused(() -> keyed(rows, 2).option("key", key).save(path), "must list column names");
    }
    for (String count : List.of("0", "-1", "two", "2.5", "", "99999999999")) {
      assertRefused(
          () -> keyed(rows, 2).option("buckets", count).save(path), "whole number from 1");
    }
    assertRefused(() -> keyed(rows, 2).partitionBy("k").save(path), "both a key column");
    assertRefused(() -> keyed(rows, 2).partitionBy("q").save(path), "partition column 'q'");
    assertRefused(
        () -> keyed(rows.selectExpr("map(k, v) k"), 2).save(path), "cannot hash and sort");
    assertRefused(() -> keyed(rows.select("k", "k"), 2).save(path), "COLUMN_ALREADY_EXISTS");
    assertRefused(() -> keyed(rows, 2).option("numBuckets", 4).save(path), "option 'buckets'");
    assertRefused(() -> keyed(rows, 2).option("compression", "zip").save(path), "snappy, zstd");
    if (SparkLine.isAtLeast("4.0")) {
      assertRefused(
          () ->
              ((DataFrameWriter<?>)
                      MethodUtils.invokeMethod(keyed(rows, 2), "clusterBy", "v", new String[0]))
                  .save(path),
          "clusterBy");
    }
    assertRefused(() -> keyed(rows, 2).bucketBy(2, "k").save(path), "bucketBy");
    assertRefused(() -> keyed(rows, 2).save(), "exactly one path");
  }

  @Test
  void anAppendWithAnotherLayoutOrSchemaIsRefused() {
    Dataset<Row> rows = rows(0, 4);
    keyed(rows, 2).save(path);
    assertRefused(() -> keyed(rows, 4).mode("append").save(path), "has 2 buckets, not 4");
    assertRefused(() -> writer(rows, "append").option("key", "v").save(path), "key (k), not (v)");
    assertRefused(() -> writer(rows, "append").partitionBy("p").save(path), "(), not (p)");
    assertRefused(() -> writer(rows.drop("v"), "append").save(path), "'v', which the data lacks");
    assertRefused(
        () -> writer(rows.drop("k"), "append").option("mergeSchema", true).save(path),
        "key column 'k'");
    assertRefused(
        () -> writer(rows.selectExpr("int(k) k", "v", "p"), "append").save(path),
        "'k' as BIGINT, not INT");
  }

  @ParameterizedTest
  @ValueSource(strings = {"notes.txt", "data/part-0.parquet", ""})
  void aFolderThatIsNotATableIsLeftAlone(String name) throws IOException {
    Path file = Path.of(path, name);
    Files.createDirectories(file.getParent());
    Files.writeString(file, "mine");
    for (String mode : List.of("append", "overwrite", "ignore", "errorifexists")) {
      assertRefused(() -> keyed(rows(0, 4), 2).mode(mode).save(path), "is not a lockstep table");
    }
    assertRefused(this::load, "is not a lockstep table");
    assertRefused(() -> call("vacuum", ", '0 seconds'"), "is not a lockstep table");
  }

  @Test
  void aTableCanBeOverwrittenFromAQueryOverItself() {
    keyed(rows(0, 20), 2).save(path);
    Dataset<Row> before = load();
    writer(before.where("k < 5"), "overwrite").save(path);
    assertRows(load(), rows(0, 5));
    assertRows(before, rows(0, 20));
  }
}
