package io.lockstep.benchmarks.query;

import io.lockstep.examples.support.LocalSpark;
import io.lockstep.examples.support.Options;
import java.sql.SQLException;
import java.util.List;
import java.util.Locale;
import java.util.Map;

/** Lockstep and its peers. The peers get their best settings, and Lockstep gets none. */
enum Engine {
  LOCKSTEP("Lockstep", "Lockstep(Merge|Hash)Join"),
  SPARK("Tuned Spark", "SortMergeJoin"),
  COMET("Comet", "CometSortMergeJoin"),
  COMET_HASH("Comet, hash", "CometHashJoin"),
  DUCKDB("DuckDB", "HASH_JOIN");

  private static final Map<String, String> NO_SORTS =
      Map.of("spark.sql.legacy.bucketedTableScan.outputOrdering", "true");
  private static final Map<String, String> WITH_COMET =
      Map.of(
          "spark.plugins", "org.apache.spark.CometPlugin",
          "spark.shuffle.manager",
              "org.apache.spark.sql.comet.execution.shuffle.CometShuffleManager",
          "spark.memory.offHeap.enabled", "true",
          "spark.memory.offHeap.size", "8g");

  /** Without the second setting, Comet keeps the merge join. */
  private static final Map<String, String> HASH_JOINS =
      Map.of(
          "spark.comet.exec.forceShuffledHashJoin", "true",
          "spark.comet.exec.forceShuffledHashJoin.maxBuildSize", "100g");

  private final String title;
  private final String operator;

  Engine(String title, String operator) {
    this.title = title;
    this.operator = operator;
  }

  static List<Engine> selected() {
    return Options.select("workloads.engines", List.of(values()), engine -> List.of(engine.id()));
  }

  /** The name on a command line. */
  String id() {
    return name().toLowerCase(Locale.ROOT).replace('_', '-');
  }

  String title() {
    return title;
  }

  /** Whether a plan joins only with the operator that this engine is named for. */
  boolean ownsAll(List<String> joins) {
    return !joins.isEmpty() && joins.stream().allMatch(join -> join.matches(operator + ".*"));
  }

  Session start() throws SQLException {
    return switch (this) {
      case LOCKSTEP -> new SparkBackend(List.of(LocalSpark.WITH_LOCKSTEP));
      case SPARK -> new SparkBackend(List.of(NO_SORTS));
      case COMET -> new SparkBackend(List.of(NO_SORTS, WITH_COMET));
      case COMET_HASH -> new SparkBackend(List.of(NO_SORTS, WITH_COMET, HASH_JOINS));
      case DUCKDB -> new DuckDbBackend();
    };
  }
}
