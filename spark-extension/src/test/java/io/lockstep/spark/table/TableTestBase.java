package io.lockstep.spark.table;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.catchThrowable;

import io.lockstep.spark.shim.Scala;
import io.lockstep.spark.table.format.Io;
import io.lockstep.spark.table.format.Manifest;
import io.lockstep.spark.table.read.Table;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.concurrent.Callable;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.stream.Stream;
import org.apache.commons.lang3.exception.ExceptionUtils;
import org.apache.spark.sql.DataFrameWriter;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.SparkSession;
import org.apache.spark.sql.catalyst.TableIdentifier;
import org.apache.spark.sql.execution.FileSourceScanExec;
import org.assertj.core.api.ThrowableAssert.ThrowingCallable;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.io.TempDir;

/** A Spark for each test class, and for each test a session with the extension and one without. */
abstract class TableTestBase {
  private static SparkSession extended;
  private static SparkSession plain;
  @TempDir private static Path warehouse;

  @TempDir Path folder;
  SparkSession spark;
  SparkSession stock;
  String path;

  static SparkSession.Builder builder() {
    return SparkSession.builder()
        .master("local[2,2]")
        .config("spark.ui.enabled", false)
        .config("spark.driver.bindAddress", "127.0.0.1")
        .config("spark.driver.host", "127.0.0.1")
        .config("spark.serializer", "org.apache.spark.serializer.KryoSerializer")
        .config("spark.sql.shuffle.partitions", 3)
        .config("spark.sql.artifact.isolation.enabled", false)
        .config("spark.sql.autoBroadcastJoinThreshold", -1)
        .config("spark.sql.session.timeZone", "UTC")
        .config("spark.hadoop.fs.store.impl", MockStore.class.getName());
  }

  @BeforeAll
  static void startSpark() {
    plain = builder().config("spark.sql.warehouse.dir", warehouse.toString()).getOrCreate();
    SparkSession.clearActiveSession();
    SparkSession.clearDefaultSession();
    extended =
        builder()
            .config("spark.sql.warehouse.dir", warehouse.toString())
            .withExtensions(new TableExtensions())
            .getOrCreate();
  }

  @AfterAll
  static void stopSpark() {
    extended.stop();
    SparkSession.clearActiveSession();
    SparkSession.clearDefaultSession();
  }

  @BeforeEach
  void openSessions() {
    spark = extended.newSession();
    stock = plain.newSession();
    path = folder.resolve("t").toString();
  }

  @AfterEach
  void dropTables() {
    MockStore.reset();
    for (SparkSession session : List.of(spark, stock)) {
      session.catalog().clearCache();
      for (TableIdentifier table :
          Scala.list(session.sessionState().catalog().listTables("default"))) {
        session.sessionState().catalog().dropTable(table, true, false);
      }
    }
  }

  /** Keys in [from, to), with a payload and a column to partition by. */
  Dataset<Row> rows(long from, long to) {
    return rows(spark, from, to);
  }

  static Dataset<Row> rows(SparkSession session, long from, long to) {
    return session.range(from, to, 1, 2).selectExpr("id k", "concat('v', id) v", "int(id % 3) p");
  }

  /** A write that states no layout. */
  static DataFrameWriter<Row> writer(Dataset<Row> rows, String mode) {
    return rows.write().format("lockstep").mode(mode);
  }

  static DataFrameWriter<Row> keyed(Dataset<Row> rows, int buckets) {
    return rows.write().format("lockstep").option("key", "k").option("buckets", buckets);
  }

  Dataset<Row> load() {
    return load(spark, path);
  }

  static Dataset<Row> load(SparkSession session, String table) {
    return session.read().format("lockstep").load(table);
  }

  Manifest manifest() {
    return Io.unchecked(() -> Table.open(spark, Map.of("path", path)).folder().current());
  }

  List<Row> call(String function, String moreArguments) {
    return spark
        .sql("SELECT * FROM lockstep_" + function + "(:t" + moreArguments + ")", Map.of("t", path))
        .collectAsList();
  }

  void assertSound() {
    assertThat(call("verify", "")).isEmpty();
  }

  static List<String> texts(Dataset<Row> rows) {
    return rows.collectAsList().stream().map(row -> row.mkString("|")).sorted().toList();
  }

  static void assertRows(Dataset<Row> actual, Dataset<Row> expected) {
    assertThat(texts(actual)).isEqualTo(texts(expected));
  }

  static void assertFails(ThrowingCallable action, String... phrases) {
    Throwable failure = catchThrowable(action);
    assertThat(failure).isNotNull();
    assertThat(ExceptionUtils.getThrowableList(failure).toString()).contains(phrases);
  }

  /** The action fails with these words, and no file of the test or of the warehouse changes. */
  void assertRefused(ThrowingCallable action, String... phrases) {
    List<String> before = listing();
    assertFails(action, phrases);
    assertThat(listing()).isEqualTo(before);
  }

  private List<String> listing() {
    return Stream.of(folder, warehouse)
        .flatMap(root -> walk(root).stream())
        .map(file -> file + " " + (Files.isDirectory(file) ? "" : file.toFile().length()))
        .toList();
  }

  static List<Path> walk(Path root) {
    return Io.unchecked(() -> {
      try (Stream<Path> files = Files.walk(root)) {
        return files.sorted().toList();
      }
    });
  }

  List<Path> parquetFiles() {
    return walk(folder).stream().filter(file -> file.toString().endsWith(".parquet")).toList();
  }

  Path manifestFile(long version) {
    return Path.of(path, "_lockstep", "%020d.json".formatted(version));
  }

  static FileSourceScanExec scanOf(Dataset<Row> query) {
    return (FileSourceScanExec) query.queryExecution().sparkPlan().collectLeaves().head();
  }

  static void atOnce(List<Callable<Object>> jobs) throws Exception {
    ExecutorService threads = Executors.newFixedThreadPool(jobs.size());
    try {
      for (Future<Object> result : threads.invokeAll(jobs)) {
        result.get();
      }
    } finally {
      threads.shutdown();
    }
  }

  /** Writers that race to create the table and append to it, ten keys each. */
  void appendAtOnce(int writers) throws Exception {
    List<Callable<Object>> jobs = new ArrayList<>();
    for (int i = 0; i < writers; i++) {
      Dataset<Row> part = rows(i * 10L, i * 10L + 10);
      jobs.add(Executors.callable(() -> keyed(part, 2).mode("append").save(path)));
    }
    atOnce(jobs);
  }
}
