package io.lockstep.benchmarks.query;

import io.lockstep.benchmarks.workload.Workload;
import io.lockstep.examples.support.LocalSpark;
import io.lockstep.examples.support.Options;
import java.sql.SQLException;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;

/** Lockstep and its peers. The peers get their best settings, and Lockstep gets none. */
enum Engine {
  LOCKSTEP("Lockstep", "Lockstep(Merge|Hash)Join"),
  SPARK("Tuned Spark", "SortMergeJoin"),
  COMET("Comet", "CometSortMergeJoin"),
  COMET_HASH("Comet, hash", "CometHashJoin"),
  DUCKDB("DuckDB", "HASH_JOIN");

  /** No sorts, and room for the generated code of a long chain, which each task would recompile. */
  private static final Map<String, String> TUNED =
      Map.of(
          "spark.sql.legacy.bucketedTableScan.outputOrdering", "true",
          "spark.sql.codegen.cache.maxEntries", "2000");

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

  /** Why this peer cannot run a workload with its operator, whatever its settings. */
  Optional<String> limit(Workload workload) {
    if ((this == COMET || this == COMET_HASH) && workload.lanes().size() >= 100) {
      return Optional.of("its plan is nested too deeply for it to deserialise");
    }
    if (this == COMET_HASH && workload.sql().contains(" SEMI JOIN ")) {
      return Optional.of("it keeps the merge join for semi joins, as in the Comet column");
    }
    return Optional.empty();
  }

  Session start() throws SQLException {
    return switch (this) {
      case LOCKSTEP -> new SparkBackend(List.of(LocalSpark.WITH_LOCKSTEP));
      case SPARK -> new SparkBackend(List.of(TUNED));
      case COMET -> new SparkBackend(List.of(TUNED, WITH_COMET));
      case COMET_HASH -> new SparkBackend(List.of(TUNED, WITH_COMET, HASH_JOINS));
      case DUCKDB -> new DuckDbBackend();
    };
  }
}
