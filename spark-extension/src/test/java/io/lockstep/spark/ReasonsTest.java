package io.lockstep.spark;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import java.util.List;
import java.util.Map;
import org.apache.commons.lang3.reflect.MethodUtils;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.execution.ExplainMode;
import org.apache.spark.sql.execution.QueryExecution;
import org.apache.spark.sql.streaming.StreamingQuery;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class ReasonsTest extends SparkTest {
  @BeforeAll
  static void createTables() {
    table("users", 4, "k", "SELECT id k, string(id) s, array(id) l FROM range(20)");
    table("orders", 0, "k", "SELECT id k, string(id) s, array(id) l FROM range(20)");
    table("narrow", 4, "k", "SELECT int(id) k FROM range(20)");
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          SELECT /*+ BROADCAST(o) */ 1 FROM users u JOIN orders o USING (k)                   | broadcast hint
          SELECT /*+ SHUFFLE_HASH(o) */ 1 FROM users u JOIN orders o USING (k)                | shuffle_hash hint
          SELECT /*+ SHUFFLE_REPLICATE_NL(o) */ 1 FROM users u JOIN orders o USING (k)        | shuffle_replicate_nl hint
          SELECT 1 FROM users u JOIN orders o ON u.k < o.k                                    | no equality
          SELECT 1 FROM users u CROSS JOIN orders o                                           | no equality
          SELECT 1 FROM users WHERE k NOT IN (SELECT k FROM orders)                           | NOT EXISTS
          SELECT 1 FROM users u JOIN orders o ON u.l = o.l                                    | not atomic
          SELECT 1 FROM users u JOIN orders o ON u.s COLLATE UTF8_LCASE = o.s                 | collated
          SELECT (SELECT s FROM orders o WHERE o.k = u.k) s FROM users u                      | LEFT SINGLE
          """)
  void declinedJoinNamesItsTablesACauseAndARemedy(String sql, String cause) {
    assumeTrue(SparkLine.isAtLeast("4.0") || !List.of("collated", "LEFT SINGLE").contains(cause));
    Plan plan = sameRows(sql);
    assertThat(plan.joins()).isEmpty();
    assertThat(plan.reasons().lines())
        .singleElement()
        .asString()
        .contains("users with orders", cause, "; ");
  }

  @Test
  void explainShowsTheNodeAndTheReasonsBeforeTheQueryRuns() {
    assumeTrue(SparkLine.isAtLeast("4.0"), "Spark 3.5 takes no section in explain output");
    Dataset<Row> query =
        spark.sql("SELECT * FROM users JOIN orders USING (k) JOIN narrow USING (k)");
    for (String mode : List.of("simple", "formatted", "extended")) {
      assertThat(query.queryExecution().explainString(ExplainMode.fromString(mode)))
          .contains(
              "LockstepMergeJoin",
              "LockstepScan",
              "The lane orders is shuffled: it is not bucketed; write it with bucketBy(4, k).sortBy(k).",
              "The lane narrow is shuffled: its key k is INT but is compared as BIGINT");
    }
  }

  @Test
  void reasonsAreATableInSql() {
    List<Row> rows =
        spark
            .sql(
                "SELECT * FROM lockstep_reasons(:query)",
                Map.of(
                    "query", "SELECT * FROM users JOIN orders USING (k) WHERE orders.s != 'it''s'"))
            .collectAsList();
    assertThat(rows)
        .singleElement()
        .extracting(row -> row.mkString("|"))
        .asString()
        .startsWith("shuffled|orders|it is not bucketed");
  }

  @Test
  void askingForReasonsRunsNoCommand() {
    spark.sql("SELECT * FROM lockstep_reasons('DROP TABLE users')").collect();
    assertThat(spark.catalog().tableExists("users")).isTrue();
    assertThatThrownBy(() -> spark.sql("SELECT * FROM lockstep_reasons(1)"))
        .hasStackTraceContaining("takes one string");
  }

  @Test
  void streamingJoinIsLeftAlone() throws Exception {
    Dataset<Row> stream =
        spark.readStream().table("orders").select("k").join(spark.table("users"), "k");
    StreamingQuery query = stream.writeStream().format("memory").queryName("streamed").start();
    query.processAllAvailable();
    // The classes behind a query move with each Spark.
    Object execution = MethodUtils.invokeMethod(query, "streamingQuery");
    String plan =
        ((QueryExecution) MethodUtils.invokeMethod(execution, "lastExecution"))
            .executedPlan()
            .toString();
    query.stop();

    assertThat(spark.table("streamed").count()).isEqualTo(20);
    assertThat(plan).contains("SortMergeJoin").doesNotContain("Lockstep");
  }

  @ParameterizedTest
  @CsvSource({
    "spark.lockstep.enabled, yes, true or false",
    "spark.lockstep.batchRows, 0, from 1",
    "spark.lockstep.batchRows, many, from 1",
    "spark.lockstep.spill.threshold, -1, a size"
  })
  void invalidSettingFailsWithItsNameAndTheAllowedValues(
      String name, String value, String allowed) {
    set(name, value);
    assertThatThrownBy(() -> spark.sql("SELECT * FROM users JOIN orders USING (k)").collect())
        .hasMessageContainingAll(name, value, allowed);
    spark.sql("RESET " + name).collect();
    merges(2, "SELECT * FROM users x JOIN users y USING (k)");
  }

  @Test
  void settingsWorkAsPeopleTypeThem() {
    set(BATCH_ROWS, " 2147483647 ");
    set(SPILL, "1GB");
    merges(2, "SELECT * FROM users x JOIN users y USING (k)");
    set(ENABLED, " False");
    assertThat(Plan.of(spark.sql("SELECT * FROM users x JOIN users y USING (k)")).reasons())
        .contains("spark.lockstep.enabled=true");
  }
}
