package io.lockstep.spark;

import static org.assertj.core.api.Assertions.assertThat;

import io.lockstep.spark.shim.Scala;
import java.nio.file.Path;
import java.time.LocalDateTime;
import java.util.List;
import java.util.Map;
import java.util.function.Supplier;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.SparkSession;
import org.apache.spark.sql.catalyst.expressions.GenericRowWithSchema;
import org.apache.spark.sql.types.DataTypes;
import org.apache.spark.sql.types.StructField;
import org.apache.spark.sql.types.StructType;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.TestInfo;
import org.junit.jupiter.api.io.TempDir;

/** A local Spark with the extension for each test class, and comparisons with stock Spark. */
abstract class SparkTest {
  static final String AQE = "spark.sql.adaptive.enabled";
  static final String BATCH_ROWS = "spark.lockstep.batchRows";
  static final String BROADCAST = "spark.sql.autoBroadcastJoinThreshold";
  static final String ENABLED = "spark.lockstep.enabled";
  static final String SPILL = "spark.lockstep.spill.threshold";

  /** The tag of a class whose failed tasks run again. Elsewhere that could hide a fault. */
  static final String RETRIES = "retries";

  /** The tag of a class whose tasks each own both cores. */
  static final String TWO_CORES = "two-cores";

  /** The tag of a class that has Iceberg, as the catalog {@code ice}, and Delta. */
  static final String LAKEHOUSE = "lakehouse";

  @TempDir static Path folder;
  static SparkSession spark;
  private static Map<String, String> defaults;

  @BeforeAll
  static void startSpark(TestInfo test) {
    boolean lakehouse = test.getTags().contains(LAKEHOUSE);
    spark =
        SparkSession.builder()
            .config(lakehouse ? catalogs() : Map.of())
            .master(test.getTags().contains(RETRIES) ? "local[2, 2]" : "local[2]")
            .config(
                "spark.sql.extensions",
                LockstepExtensions.class.getName()
                    + ","
                    + Scribbler.Extension.class.getName()
                    + (lakehouse
                        ? ",org.apache.iceberg.spark.extensions.IcebergSparkSessionExtensions,io.delta.sql.DeltaSparkSessionExtension"
                        : ""))
            .config("spark.task.cpus", test.getTags().contains(TWO_CORES) ? 2 : 1)
            .config("spark.ui.enabled", false)
            .config("spark.driver.host", "127.0.0.1")
            .config("spark.local.dir", folder.resolve("local").toString())
            .config("spark.sql.warehouse.dir", folder.resolve("warehouse").toString())
            .config("spark.unsafe.exceptionOnMemoryLeak", true)
            .config("spark.sql.shuffle.partitions", 4)
            .config("spark.sql.session.timeZone", "UTC")
            .config("spark.sql.ansi.enabled", true)
            .config(BROADCAST, -1)
            .getOrCreate();
    defaults = Map.copyOf(Scala.map(spark.conf().getAll()));
  }

  private static Map<String, Object> catalogs() {
    return Map.of(
        "spark.sql.catalog.ice",
        "org.apache.iceberg.spark.SparkCatalog",
        "spark.sql.catalog.ice.type",
        "hadoop",
        "spark.sql.catalog.ice.warehouse",
        folder.resolve("iceberg").toString(),
        "spark.sql.catalog.spark_catalog",
        "org.apache.spark.sql.delta.catalog.DeltaCatalog",
        "spark.databricks.delta.snapshotPartitions",
        "1");
  }

  @AfterEach
  void resetSettings() {
    Map.copyOf(Scala.map(spark.conf().getAll()))
        .forEach((key, value) -> {
          if (!defaults.containsKey(key)) {
            spark.conf().unset(key);
          } else if (!defaults.get(key).equals(value)) {
            set(key, defaults.get(key));
          }
        });
  }

  @AfterAll
  static void stopSpark() {
    spark.stop();
  }

  static void set(String key, Object value) {
    spark.conf().set(key, value.toString());
  }

  /** Replaces a table by one append for each query. No buckets means plain Parquet. */
  static void table(String name, int buckets, String key, String... appends) {
    spark.sql("DROP TABLE IF EXISTS " + name);
    for (String query : appends) {
      String[] columns = key.split(",", -1);
      String[] rest = List.of(columns).subList(1, columns.length).toArray(String[]::new);
      var writer = spark.sql(query).coalesce(1).write().mode("append");
      (buckets == 0 ? writer : writer.bucketBy(buckets, columns[0], rest).sortBy(columns[0], rest))
          .saveAsTable(name);
    }
  }

  static List<String> rows(Dataset<Row> query) {
    return query.collectAsList().stream().map(SparkTest::json).sorted().toList();
  }

  /** Spark 3.5 cannot print a timestamp without a zone. */
  private static String json(Row row) {
    StructField[] fields = row.schema().fields().clone();
    Object[] values = new Object[fields.length];
    for (int i = 0; i < fields.length; i++) {
      values[i] = row.get(i);
      if (values[i] instanceof LocalDateTime time) {
        values[i] = time.toString();
        fields[i] = DataTypes.createStructField(fields[i].name(), DataTypes.StringType, true);
      }
    }
    return new GenericRowWithSchema(values, new StructType(fields)).json();
  }

  static List<String> stockRows(Supplier<Dataset<Row>> query) {
    set(ENABLED, false);
    try {
      Dataset<Row> stock = query.get();
      List<String> rows = rows(stock);
      assertThat(Plan.of(stock).joins()).isEmpty();
      return rows;
    } finally {
      spark.conf().unset(ENABLED);
    }
  }

  /** Asserts stock Spark's rows, and returns the final plan for the caller to assert on. */
  static Plan sameRows(Supplier<Dataset<Row>> query) {
    List<String> expected = stockRows(query);
    Dataset<Row> actual = query.get();
    assertThat(rows(actual)).isEqualTo(expected);
    return Plan.of(actual);
  }

  static Plan sameRows(String sql) {
    return sameRows(() -> spark.sql(sql));
  }

  /** Asserts stock Spark's rows from one node over that many scans, with no sort or shuffle. */
  static Plan merges(int lanes, String sql) {
    Plan plan = sameRows(sql);
    assertThat(plan.laneCounts()).as(plan.toString()).containsExactly(lanes);
    assertThat(plan.scans()).as(plan.toString()).hasSize(lanes);
    assertThat(plan.joins().get(0).children().forall(child -> child.children().isEmpty()))
        .as(plan.toString())
        .isTrue();
    return plan;
  }
}
