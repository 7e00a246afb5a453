package io.lockstep.spark;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.core.type.TypeReference;
import com.fasterxml.jackson.databind.ObjectMapper;
import java.io.IOException;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import org.apache.spark.sql.Column;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Row;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/** Small cases, each for a kind of fault that join engines have had, with stock Spark's rows. */
class JoinCasesTest extends SparkTest {
  record Table(List<String> key, int buckets, List<String> writes) {}

  record Case(
      String name,
      boolean fused,
      Map<String, Table> tables,
      Map<String, String> conf,
      String sql,
      List<List<String>> rows) {
    @Override
    public String toString() {
      return name;
    }
  }

  static List<Case> cases() throws IOException {
    List<Case> all =
        new ObjectMapper()
            .readValue(
                JoinCasesTest.class.getResource("/join-cases.json"), new TypeReference<>() {});
    return all.stream()
        .filter(test -> !SparkLine.known(List.of(test.sql() + test.tables())).isEmpty())
        .toList();
  }

  @ParameterizedTest
  @MethodSource("cases")
  void onSparksTables(Case test) {
    applySettings(test);
    test.tables()
        .forEach((name, table) ->
            table(
                name,
                table.buckets(),
                String.join(",", table.key()),
                table.writes().toArray(String[]::new)));
    for (boolean adaptive : List.of(true, false)) {
      set(AQE, adaptive);
      spark.conf().unset(BATCH_ROWS);
      check(test);
      set(BATCH_ROWS, 2);
      check(test);
    }
  }

  @ParameterizedTest
  @MethodSource("cases")
  void onLockstepTables(Case test) {
    applySettings(test);
    test.tables().forEach(JoinCasesTest::lockstepTable);
    check(test);
    set(AQE, false);
    set(BATCH_ROWS, 2);
    check(test);
  }

  private static void lockstepTable(String name, Table table) {
    String key = String.join(",", table.key());
    if (table.buckets() == 0) {
      table(name, 0, key, table.writes().toArray(String[]::new));
      return;
    }
    spark.sql("DROP TABLE IF EXISTS " + name);
    for (String query : table.writes()) {
      spark
          .sql(query)
          .write()
          .format("lockstep")
          .option("key", key)
          .option("buckets", table.buckets())
          .mode("append")
          .saveAsTable(name);
    }
  }

  private static void applySettings(Case test) {
    if (test.conf() != null) {
      test.conf().forEach(SparkTest::set);
    }
  }

  private static void check(Case test) {
    Dataset<Row> result = spark.sql(test.sql());
    String[] names =
        IntStream.range(0, result.columns().length).mapToObj(i -> "c" + i).toArray(String[]::new);
    Dataset<Row> text =
        result
            .toDF(names)
            .select(
                Arrays.stream(names)
                    .map(name -> new Column(name).cast("string"))
                    .toArray(Column[]::new));
    List<List<String>> rows =
        text.collectAsList().stream()
            .map(row -> IntStream.range(0, row.size()).mapToObj(row::getString).toList())
            .toList();

    assertThat(rows).containsExactlyInAnyOrderElementsOf(test.rows());
    if (test.fused()) {
      assertThat(Plan.of(text).joins()).as(Plan.of(text).toString()).isNotEmpty();
    }
    assertThat(Plan.of(text).reasons()).doesNotContain("Lockstep was off");
  }
}
