package io.lockstep.spark.table;

import static org.assertj.core.api.Assertions.assertThat;

import io.lockstep.spark.table.format.ManifestLog;
import io.lockstep.spark.table.read.Table;
import java.io.File;
import java.io.IOException;
import java.util.Collections;
import java.util.Map;
import java.util.concurrent.Callable;
import java.util.concurrent.atomic.AtomicInteger;
import org.apache.commons.io.FileUtils;
import org.apache.spark.TaskContext;
import org.apache.spark.api.java.function.FilterFunction;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Row;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

/** Races and faults, each placed at the moment before or after a commit. */
class CommitTest extends TableTestBase {
  private static final String CONFLICT = "CommitConflictException";
  private static final AtomicInteger failedTasks = new AtomicInteger();

  private String onDisk;

  @BeforeEach
  void useTheMockStore() {
    onDisk = path;
    path = "store:" + path;
  }

  private static void meanwhile(MockStore.Step step) {
    MockStore.beforeNextCommit.set(step);
  }

  private void append(long from, long to) {
    writer(rows(from, to), "append").save(path);
  }

  private void twoAppends() {
    keyed(rows(0, 10), 2).save(path);
    append(10, 20);
  }

  @Test
  void concurrentAppendsAllLandOnALocalDisk() throws Exception {
    path = onDisk;
    appendAtOnce(6);
    assertRows(load(), rows(0, 60));
    assertThat(manifest().version()).isEqualTo(6);
  }

  @Test
  void noTwoCommitsTakeOneVersionOnALocalDisk() throws Exception {
    path = onDisk;
    keyed(rows(0, 0), 1).save(path);
    ManifestLog log = Table.open(spark, Map.of("path", path)).folder().log();
    Callable<Object> committer =
        () -> {
          for (int i = 0; i < 40; i++) {
            log.commit(
                latest -> latest.get().next(latest.get().definition(), latest.get().files()));
          }
          return null;
        };
    atOnce(Collections.nCopies(4, committer));
    assertThat(manifest().version()).isEqualTo(161);
  }

  @Test
  void anAppendLandsAfterAnAppendAnOverwriteOrANewBucketCount() {
    keyed(rows(90, 95), 2).save(path);
    meanwhile(() -> writer(rows(0, 10), "overwrite").save(path));
    append(10, 20);
    meanwhile(() -> append(20, 30));
    append(30, 40);
    meanwhile(() -> call("compact", ", 3"));
    append(40, 50);
    assertRows(load(), rows(0, 50));
    assertThat(manifest().definition().buckets()).isEqualTo(3);
    assertSound();
  }

  @Test
  void appendsThatAddDifferentColumnsBothLand() {
    keyed(spark.sql("SELECT 0 k"), 1).save(path);
    meanwhile(() ->
        writer(spark.sql("SELECT 1 k, 'a' a"), "append").option("mergeSchema", true).save(path));
    writer(spark.sql("SELECT 2 k, 'b' b"), "append").option("mergeSchema", true).save(path);
    assertThat(texts(load())).containsExactly("0|null|null", "1|a|null", "2|null|b");
  }

  @Test
  void ofTwoCreatorsOneWins() {
    meanwhile(() -> keyed(rows(0, 10), 2).save(path));
    assertFails(() -> keyed(rows(10, 20), 2).save(path), "PATH_ALREADY_EXISTS");
    assertRows(load(), rows(0, 10));
    assertThat(parquetFiles()).hasSize(2);
  }

  @Test
  void anOverwriteFailsAndLosesNoAppend() {
    keyed(rows(0, 10), 2).save(path);
    meanwhile(() -> append(10, 20));
    assertFails(() -> writer(rows(50, 60), "overwrite").save(path), CONFLICT);
    Dataset<Row> readEarlier = load().where("k > 5");
    append(20, 30);
    assertRefused(() -> writer(readEarlier, "overwrite").save(path), CONFLICT, "version 2");
    assertRows(load(), rows(0, 30));
    assertThat(parquetFiles()).hasSameSizeAs(manifest().files());
  }

  @Test
  void partitionOverwritesConflictOnlyOverTheSamePartition() {
    spark.conf().set("spark.sql.sources.partitionOverwriteMode", "dynamic");
    keyed(rows(0, 3), 1).partitionBy("p").save(path);
    meanwhile(() -> append(4, 5));
    writer(rows(3, 4), "overwrite").save(path);
    meanwhile(() -> append(5, 6));
    assertFails(() -> writer(rows(8, 9), "overwrite").save(path), CONFLICT);
    assertRows(load(), rows(1, 6));
  }

  @Test
  void aCompactionKeepsAnAppendAndANewBucketCountFailsOnIt() {
    twoAppends();
    meanwhile(() -> append(20, 30));
    call("compact", "");
    assertThat(manifest().files()).hasSize(4);
    meanwhile(() -> append(30, 40));
    assertFails(() -> call("compact", ", 5"), CONFLICT, "rows were appended");
    assertRows(load(), rows(0, 40));
  }

  @Test
  void aCompactionFailsAfterAnotherOrAfterAnOverwrite() {
    twoAppends();
    meanwhile(() -> call("compact", ""));
    assertFails(() -> call("compact", ""), CONFLICT);
    assertRows(load(), rows(0, 20));
    append(20, 30);
    meanwhile(() -> writer(rows(0, 5), "overwrite").save(path));
    assertFails(() -> call("compact", ""), CONFLICT);
    assertRows(load(), rows(0, 5));
  }

  @Test
  void aWriteWhoseFilesAVacuumTookCannotCommit() {
    keyed(rows(0, 10), 2).save(path);
    meanwhile(() -> assertThat(call("vacuum", "")).isEmpty());
    append(10, 20);
    meanwhile(() -> assertThat(call("vacuum", ", INTERVAL 0 SECONDS")).hasSize(2));
    assertFails(() -> append(90, 100), CONFLICT, "vacuum");
    append(20, 30);
    assertRows(load(), rows(0, 30));
  }

  @Test
  void aWriteDoesNotCommitToATableThatReplacedItsOwn() {
    twoAppends();
    meanwhile(() -> {
      FileUtils.deleteDirectory(new File(onDisk));
      keyed(rows(0, 5), 2).save(path);
      append(5, 6);
      append(6, 7);
    });
    assertFails(() -> append(20, 30), CONFLICT, "deleted");
    assertRows(load(), rows(0, 7));
  }

  @Test
  void aLostReplyIsStillOneCommit() {
    keyed(rows(0, 10), 2).save(path);
    MockStore.afterNextCommit.set(() -> {
      throw new IOException("connection reset");
    });
    append(10, 20);
    assertRows(load(), rows(0, 20));
  }

  @Test
  void aCommitOfUnknownOutcomeKeepsItsFiles() {
    keyed(rows(0, 10), 2).save(path);
    meanwhile(() -> {
      throw new IOException("timed out");
    });
    assertFails(() -> append(10, 20), "did not confirm", "timed out");
    assertRows(load(), rows(0, 10));
    assertThat(parquetFiles()).hasSize(4);
  }

  @Test
  void aStoreWithoutAnAtomicCreateIsReadButNotWritten() {
    keyed(rows(0, 10), 2).save(path);
    MockStore.conditional = false;
    assertRefused(() -> append(10, 20), "Cannot commit safely", "s3a://");
    assertRefused(() -> keyed(rows(0, 1), 1).save(path + "new"), "Cannot commit safely");
    assertRows(load(), rows(0, 10));
  }

  @Test
  void aTaskThatFailsHalfwayAndIsRetriedAddsNoDuplicates() {
    spark.conf().set("spark.sql.legacy.bucketedTableScan.outputOrdering", true);
    keyed(rows(0, 100), 2).save(path);
    failedTasks.set(0);
    FilterFunction<Row> failsOnce =
        row -> {
          if (row.getLong(0) > 50 && TaskContext.get().attemptNumber() == 0) {
            failedTasks.incrementAndGet();
            throw new IOException("disk full");
          }
          return true;
        };
    writer(load().filter(failsOnce), "append").save(path);
    assertThat(failedTasks).hasValue(2);
    assertRows(load(), rows(0, 100).union(rows(0, 100)));
    assertThat(parquetFiles()).hasSize(4);
  }

  /** A copy of the folder at some moment is what a driver that died at that moment leaves. */
  @Test
  void aDriverThatDiesAroundItsCommitLeavesAWholeTable() {
    MockStore.Step copyBefore =
        () -> FileUtils.copyDirectory(new File(onDisk), new File(onDisk + "1"));
    meanwhile(() -> FileUtils.copyDirectory(new File(onDisk), new File(onDisk + "0")));
    keyed(rows(0, 10), 2).save(path);
    meanwhile(copyBefore);
    MockStore.afterNextCommit.set(
        () -> FileUtils.copyDirectory(new File(onDisk), new File(onDisk + "2")));
    writer(rows(10, 20), "overwrite").save(path);

    keyed(rows(30, 40), 3).save(onDisk + "0");
    assertRows(load(spark, onDisk + "0"), rows(30, 40));
    assertRows(load(spark, onDisk + "1"), rows(0, 10));
    assertRows(load(spark, onDisk + "2"), rows(10, 20));
  }
}
