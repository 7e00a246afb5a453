package io.lockstep.spark.table;

import static org.assertj.core.api.Assertions.assertThat;

import io.lockstep.spark.table.format.DataFile;
import io.lockstep.spark.table.format.Manifest;
import io.lockstep.spark.table.format.WriteId;
import io.lockstep.spark.table.read.Table;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.FileTime;
import java.time.Duration;
import java.time.Instant;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.catalyst.plans.logical.CommandResult;
import org.junit.jupiter.api.Test;

class MaintenanceTest extends TableTestBase {
  @Test
  void describeGivesEachBucketsFilesRowsAndSkew() {
    Dataset<Row> oneKey = rows(0, 6).selectExpr("1L k", "v", "p");
    keyed(oneKey, 2).partitionBy("p").save(path);
    Dataset<Row> description = spark.sql("SELECT * FROM lockstep_describe('" + path + "')");
    assertThat(description.queryExecution().commandExecuted()).isInstanceOf(CommandResult.class);
    assertThat(texts(description.drop("bytes")))
        .containsExactly("1|k|2|p|0|0|0|0.0", "1|k|2|p|1|3|6|2.0");
    assertThat(
            texts(
                spark.sql(
                    "SELECT sum(bytes) FROM lockstep_describe('" + path + "') WHERE rows > 0")))
        .containsExactly(
            "" + parquetFiles().stream().mapToLong(file -> file.toFile().length()).sum());
  }

  @Test
  void compactionRewritesOnlyBucketsWithSeveralFiles() {
    keyed(rows(0, 60), 2).partitionBy("p").save(path);
    writer(rows(60, 120).where("p = 1"), "append").save(path);
    Dataset<Row> expected = rows(0, 120).where("k < 60 or p = 1");
    assertThat(call("compact", "").get(0).mkString("|")).isEqualTo("3|2|4|2");
    assertThat(call("compact", "").get(0).mkString("|")).isEqualTo("3|2|0|0");
    assertRows(load(), expected);
    spark.sql("SELECT buckets FROM lockstep_compact('" + path + "', buckets => 3)");
    assertThat(manifest().files()).hasSize(9);
    assertRows(load(), expected);
    assertSound();
  }

  @Test
  void compactionNeverSkipsADamagedFile() throws IOException {
    spark.conf().set("spark.sql.files.ignoreMissingFiles", true);
    keyed(rows(0, 10), 1).save(path);
    writer(rows(10, 20), "append").save(path);
    Path lost = parquetFiles().get(0);
    Files.delete(lost);
    assertRefused(() -> call("compact", ""), lost.getFileName().toString());
  }

  @Test
  void verifyNamesMissingTruncatedAndUnreadableFiles() throws IOException {
    keyed(rows(0, 100), 4).save(path);
    List<Path> files = parquetFiles();
    Files.delete(files.get(0));
    Files.write(files.get(1), Arrays.copyOf(Files.readAllBytes(files.get(1)), 100));
    byte[] bytes = Files.readAllBytes(files.get(2));
    bytes[40] ^= 1;
    Files.write(files.get(2), bytes);
    Files.delete(files.get(2).resolveSibling("." + files.get(2).getFileName() + ".crc"));
    assertThat(call("verify", "").stream().map(row -> row.get(0) + " " + row.get(1)))
        .containsExactlyInAnyOrder(
            "file:" + files.get(0) + " missing",
            "file:" + files.get(1) + " truncated",
            "file:" + files.get(2) + " unreadable");
  }

  @Test
  void verifyFindsRowsThatAreOutOfPlace() throws IOException {
    rows(0, 20).coalesce(1).sortWithinPartitions("v").write().parquet(path + "x");
    Path foreign = parquetFiles().get(0);
    keyed(rows(0, 1), 2).partitionBy("p").save(path);
    String name = WriteId.startingAt(0).path(0, 0, 1);
    DataFile planted =
        new DataFile(
            name, 1, 19, Files.size(Files.copy(foreign, Path.of(path, name))), List.of("0"));
    Manifest old = manifest();
    Table.open(spark, Map.of("path", path))
        .folder()
        .log()
        .commit(latest -> old.next(old.definition(), List.of(planted)));
    assertThat(call("verify", "").stream().map(row -> row.getString(1)))
        .containsExactlyInAnyOrder(
            "out of order", "wrong bucket", "wrong partition", "wrong row count");
  }

  @Test
  void vacuumCountsAgeFromWhenAFileLeftTheTable() throws IOException {
    keyed(rows(0, 10), 2).save(path);
    ageEverything();
    Dataset<Row> running = load();
    writer(rows(10, 20), "overwrite").save(path);
    assertThat(call("vacuum", "")).isEmpty();
    assertRows(running, rows(0, 10));

    ageEverything();
    assertThat(call("vacuum", ", older_than => '2 weeks'")).isEmpty();
    assertThat(call("vacuum", ", dryRun => true")).hasSize(3);
    assertThat(parquetFiles()).hasSize(4);
    assertThat(call("vacuum", "")).hasSize(3);
    assertThat(parquetFiles()).hasSize(2);
    assertThat(manifestFile(1)).doesNotExist();
    assertRows(load(), rows(10, 20));
  }

  @Test
  void vacuumLeavesEveryFileThatIsNotTheTables() throws IOException {
    keyed(rows(0, 10), 2).save(path);
    keyed(rows(0, 10), 2).save(path + "/data/nested");
    for (String name :
        List.of("notes.txt", "data/part-00000-mine_00001.parquet", "_lockstep/1.json")) {
      Files.writeString(Path.of(path, name), "mine");
    }
    writer(rows(0, 0), "overwrite").save(path);
    ageEverything();
    assertThat(call("vacuum", "")).hasSize(3);
    assertThat(parquetFiles()).hasSize(3);
    assertThat(Path.of(path, "notes.txt")).exists();
    assertThat(Path.of(path, "_lockstep/1.json")).exists();
    assertRows(load(spark, path + "/data/nested"), rows(0, 10));
  }

  @Test
  void badArgumentsAreNamed() {
    keyed(rows(0, 10), 2).save(path);
    assertRefused(() -> call("compact", ", 0"), "whole number from 1");
    assertRefused(() -> call("compact", ", bukets => 2"), "no parameter 'bukets'");
    assertRefused(() -> call("vacuum", ", 7"), "INTERVAL 2 DAYS");
    assertRefused(() -> call("vacuum", ", '-1 day'"), "zero or more");
    assertRefused(() -> call("vacuum", ", null"), "other than NULL");
    assertRefused(() -> call("verify", ", 1"), "2 arguments");
    assertRefused(() -> spark.sql("SELECT * FROM lockstep_verify()"), "path or name");
  }

  private void ageEverything() throws IOException {
    for (Path file : walk(folder)) {
      Files.setLastModifiedTime(file, FileTime.from(Instant.now().minus(Duration.ofDays(8))));
    }
  }
}
