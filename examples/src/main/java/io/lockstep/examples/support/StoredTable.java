package io.lockstep.examples.support;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.function.Supplier;
import org.apache.commons.io.FileUtils;
import org.apache.spark.sql.Column;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.SaveMode;
import org.apache.spark.sql.SparkSession;
import org.apache.spark.sql.functions;

/**
 * A Parquet table that is written once and used by later runs.
 *
 * @param key the columns that the table is bucketed and sorted by; none for plain Parquet
 * @param lockstep whether Lockstep's data source writes the files, and not Spark
 */
public record StoredTable(String name, Path directory, List<String> key, boolean lockstep) {
  public static final int BUCKETS = 8;

  public StoredTable(String name, Path directory, List<String> key) {
    this(name, directory, key, false);
  }

  /** The folder of the Parquet files. */
  public Path files() {
    return lockstep ? directory.resolve("data") : directory;
  }

  /** Whether a write ran to its end. Spark's own marker would appear after the first append. */
  public boolean isComplete() {
    return Files.exists(marker());
  }

  /** Replaces whatever the directory holds. Each append adds one file to each bucket. */
  public void write(List<Dataset<Row>> appends) throws IOException {
    Files.deleteIfExists(marker());
    FileUtils.deleteDirectory(directory.toFile());
    appends.get(0).sparkSession().sql("DROP TABLE IF EXISTS " + name);
    for (Dataset<Row> rows : appends) {
      if (key.isEmpty()) {
        rows.write().mode(SaveMode.Append).parquet(directory.toString());
      } else if (lockstep) {
        rows.write()
            .format("lockstep")
            .option("key", String.join(",", key))
            .option("buckets", BUCKETS)
            .mode(SaveMode.Append)
            .save(directory.toString());
      } else {
        appendToBuckets(rows);
      }
    }
    Files.createFile(marker());
  }

  /** Declares the files to the session's catalog, which does not outlive its JVM. */
  public void register(SparkSession spark) {
    spark.sql("DROP TABLE IF EXISTS " + name);
    if (lockstep && LocalSpark.hasLockstep(spark)) {
      spark.sql(
          "CREATE TABLE %s USING lockstep LOCATION \"%s\""
              .formatted(name, directory.toAbsolutePath()));
      return;
    }
    String columns = spark.read().parquet(files().toString()).schema().toDDL();
    String layout =
        key.isEmpty()
            ? ""
            : "CLUSTERED BY (%1$s) SORTED BY (%1$s) INTO %2$d BUCKETS"
                .formatted(String.join(", ", key), BUCKETS);
    spark.sql(
        "CREATE TABLE %s (%s) USING parquet %s LOCATION \"%s\""
            .formatted(name, columns, layout, files().toAbsolutePath()));
  }

  /** Registers the table, and first writes it if no earlier run has. */
  public void provide(SparkSession spark, Supplier<Dataset<Row>> rows) throws IOException {
    if (!isComplete()) {
      write(List.of(rows.get()));
    }
    register(spark);
  }

  private void appendToBuckets(Dataset<Row> rows) {
    String[] laterColumns = key.stream().skip(1).toArray(String[]::new);
    rows.repartition(BUCKETS, key.stream().map(functions::col).toArray(Column[]::new))
        .write()
        .bucketBy(BUCKETS, key.get(0), laterColumns)
        .sortBy(key.get(0), laterColumns)
        .option("path", directory.toAbsolutePath().toString())
        .mode(SaveMode.Append)
        .saveAsTable(name);
  }

  private Path marker() {
    return directory.resolve("_COMPLETE");
  }
}
