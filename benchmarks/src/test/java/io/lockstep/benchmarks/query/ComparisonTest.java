package io.lockstep.benchmarks.query;

import static org.assertj.core.api.Assertions.assertThat;

import io.lockstep.benchmarks.workload.Workload;
import java.util.List;
import org.junit.jupiter.api.Test;

final class ComparisonTest {
  private static final Measurement SPARK = on(Engine.SPARK, 6, "1", "SortMergeJoin");
  private static final Measurement DUCKDB = on(Engine.DUCKDB, 3, "1", "HASH_JOIN");

  @Test
  void ratiosAreAgainstTunedSparkAndTheFastestPeer() {
    Comparison comparison = of(on(Engine.LOCKSTEP, 2, "1", "LockstepMergeJoin"), SPARK, DUCKDB);
    assertThat(comparison.failures()).isEmpty();
    assertThat(new Report(comparison).markdown())
        .contains("| query | 2.00 | 6.00 | 3.00 | 3.00x | 1.50x | 4.00x |");
    assertThat(new Chart(comparison).svg()).contains(">query<", ">1.5x<");
  }

  @Test
  void failsOnADifferentAnswer() {
    assertThat(of(on(Engine.LOCKSTEP, 2, "2", "LockstepMergeJoin"), SPARK, DUCKDB).failures())
        .hasSize(1);
  }

  @Test
  void failsWhenLockstepLeavesAnyJoinToSpark() {
    Measurement partly = on(Engine.LOCKSTEP, 2, "1", "LockstepMergeJoin", "SortMergeJoin");
    assertThat(of(partly, SPARK, DUCKDB).failures()).hasSize(1);
  }

  @Test
  void failsWhenAnEngineGaveNoResult() {
    assertThat(of(SPARK, DUCKDB).failures()).containsExactly("query: Lockstep gave no result");
  }

  private static Measurement on(Engine engine, double seconds, String answer, String... joins) {
    return new Measurement(
        engine,
        "query",
        seconds,
        engine == Engine.DUCKDB ? 0.5 : Double.NaN,
        List.of(answer),
        List.of(joins));
  }

  private static Comparison of(Measurement... measurements) {
    return new Comparison(
        List.of(Engine.LOCKSTEP, Engine.SPARK, Engine.DUCKDB),
        List.of(new Workload("query", "group", List.of(), "")),
        List.of(measurements));
  }
}
