package io.lockstep.conformance.tpc;

import com.fasterxml.jackson.databind.ObjectMapper;
import io.lockstep.examples.support.LocalSpark;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.util.Map;
import java.util.function.BiFunction;
import org.apache.spark.SparkBuildInfo;
import org.apache.spark.sql.SparkSession;
import org.jspecify.annotations.Nullable;

/**
 * Answers from Spark without the extension, kept on disk. Spark starts only for an answer that is
 * missing, and a JVM holds one Spark at a time, so close this before starting another.
 */
final class StockSpark implements AutoCloseable {
  private static final ObjectMapper JSON = new ObjectMapper();

  private final Database database;
  private @Nullable SparkSession session;

  StockSpark(Database database) {
    this.database = database;
  }

  Execution execution(String query) throws IOException {
    return cached(query, "rows", Execution.class, Execution::of);
  }

  TieGroups tieGroups(String query) throws IOException {
    int count = execution(query).rows().size();
    return cached(
        query,
        "ties",
        TieGroups.class,
        (spark, sql) -> TieGroups.covering(count, SortKeys.rows(spark, sql)));
  }

  @Override
  public void close() {
    if (session != null) {
      session.stop();
    }
  }

  private <T> T cached(
      String query, String kind, Class<T> type, BiFunction<SparkSession, String, T> compute)
      throws IOException {
    Path directory = database.directory().resolve("stock-" + SparkBuildInfo.spark_version());
    Path file = directory.resolve(query + "-" + kind + ".json");
    if (!Files.exists(file)) {
      System.err.printf("%s %s: %s from stock Spark%n", database.title(), query, kind);
      T answer = compute.apply(spark(), database.sql(query));
      Path partial = Files.createTempFile(Files.createDirectories(directory), query, ".partial");
      JSON.writeValue(partial.toFile(), answer);
      Files.move(partial, file, StandardCopyOption.ATOMIC_MOVE);
    }
    return JSON.readValue(file.toFile(), type);
  }

  private SparkSession spark() throws IOException {
    if (session == null) {
      session = LocalSpark.start(Map.of());
      database.provide(session);
    }
    return session;
  }
}
