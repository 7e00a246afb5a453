package io.lockstep.spark;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.Map;
import java.util.stream.Stream;

/** Makes the table {@code t}: one file, which claims to be the only bucket and sorted by k. */
abstract class FileTest extends SparkTest {
  static final String FILE_NAME = "part-00000-test_00000.c000.parquet";
  private static int files;

  /** Writes the rows in the order that the query gives them. */
  static Path writtenBySpark(String query, Map<String, String> options) throws IOException {
    Path written = folder.resolve("written" + files++);
    spark.sql(query).coalesce(1).write().options(options).parquet(written.toString());
    try (Stream<Path> parts = Files.list(written)) {
      return declare(
          Files.move(
              parts.filter(part -> part.toString().endsWith(".parquet")).findFirst().orElseThrow(),
              newFile()));
    }
  }

  static Path writtenByDuckDb(String query, String options) throws IOException, SQLException {
    Path file = newFile();
    try (Connection duck = DriverManager.getConnection("jdbc:duckdb:");
        Statement statement = duck.createStatement()) {
      statement.execute("COPY (%s) TO '%s' (FORMAT parquet, %s)".formatted(query, file, options));
    }
    return declare(file);
  }

  private static Path newFile() throws IOException {
    return Files.createDirectories(folder.resolve("table " + files++ + " é")).resolve(FILE_NAME);
  }

  private static Path declare(Path file) {
    declare(file, spark.read().parquet(file.toString()).schema().toDDL());
    return file;
  }

  static void declare(Path file, String columns) {
    spark.sql("DROP TABLE IF EXISTS t");
    spark.sql(
        "CREATE TABLE t (%s) USING parquet CLUSTERED BY (k) SORTED BY (k) INTO 1 BUCKETS LOCATION '%s'"
            .formatted(columns, file.getParent()));
  }
}
