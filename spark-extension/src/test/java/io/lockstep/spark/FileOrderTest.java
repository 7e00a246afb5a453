package io.lockstep.spark;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.lockstep.spark.exec.LockstepScan;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** A file that is not in its declared order never gives a wrong answer. */
class FileOrderTest extends FileTest {
  private static final Map<String, String> SMALL_PAGES =
      Map.of(
          "parquet.page.row.count.limit",
          "100",
          "compression",
          "none",
          "parquet.enable.dictionary",
          "false");

  /** Each turns the row number, id, into a number n for the key. */
  @ParameterizedTest
  @ValueSource(
      strings = {
        "id",
        "999 - id",
        "IF(id = 999, 0, id + 1)",
        "id DIV 100 * 100 + 99 - id % 100",
        "CASE id WHEN 500 THEN 599 WHEN 599 THEN 500 ELSE id END",
        "IF(id = 550, NULL, id)"
      })
  void anyDisorderGivesTheRightRowsEvenUnderALimit(String number) throws IOException {
    set(BATCH_ROWS, 16);
    set("spark.sql.parquet.datetimeRebaseModeInWrite", "LEGACY");
    for (String key :
        new String[] {
          "n k",
          "concat(repeat('p', 80), lpad(n, 4, '0')) k",
          "timestamp_seconds(n) k",
          "n k, DATE'1001-01-01' for_sparks_reader"
        }) {
      writtenBySpark(
          "SELECT %s, id FROM (SELECT id, %s n FROM range(0, 1000, 1, 1))".formatted(key, number),
          SMALL_PAGES);
      table(
          "probe",
          1,
          "k",
          "SELECT k FROM (SELECT %s FROM VALUES (0L), (500L), (501L) AS v(n))".formatted(key));

      merges(2, "SELECT * FROM probe FULL JOIN t USING (k)");
      mergesUnderLimit("SELECT * FROM probe LEFT JOIN t USING (k) LIMIT 2");
    }
  }

  @ParameterizedTest
  @ValueSource(ints = {16, 100, 4096})
  void aFirstRepeatAcrossTwoPagesIsJoinedTwice(int batchRows) throws IOException {
    writtenBySpark("SELECT IF(id = 300, 299, id) k, id FROM range(0, 1000, 1, 1)", SMALL_PAGES);
    table("probe", 1, "k", "SELECT id k FROM range(1000)");
    set(BATCH_ROWS, batchRows);

    merges(2, "SELECT * FROM probe JOIN t USING (k)");
    merges(2, "SELECT * FROM t LEFT JOIN probe USING (k)");
  }

  /**
   * Such pages show their order in their headers, where a difference that wraps around looks like
   * any other.
   */
  @ParameterizedTest
  @ValueSource(
      strings = {
        "id",
        "id DIV 3",
        "IF(id = 300, 299, id)",
        "IF(id = 350, 349, id)",
        "IF(id = 550, NULL, id)",
        "CASE id WHEN 500 THEN 599 WHEN 599 THEN 500 ELSE id END",
        "IF(id < 950, 9223372036854774858 + id, -9223372036854775808 + (id - 950))",
        "int(IF(id < 950, 2147482698 + id, -2147483648 + (id - 950)))"
      })
  void pagesOfDifferencesGiveTheRightRows(String key) throws IOException {
    Map<String, String> options = new HashMap<>(SMALL_PAGES);
    options.put("parquet.writer.version", "v2");
    options.put("parquet.page.row.count.limit", key.contains("950") ? "1000" : "100");
    writtenBySpark("SELECT %s k, id FROM range(0, 1000, 1, 1)".formatted(key), options);
    table(
        "probe",
        1,
        "k",
        "SELECT %s k FROM VALUES (299L), (349L), (501L), (960L) AS v(id)".formatted(key));
    for (int batchRows : new int[] {16, 4096}) {
      set(BATCH_ROWS, batchRows);
      merges(2, "SELECT * FROM probe FULL JOIN t USING (k)");
      merges(2, "SELECT * FROM probe JOIN t USING (k)");
      merges(2, "SELECT * FROM t JOIN probe USING (k) WHERE id > 320");
    }
  }

  @Test
  void disorderInTheSecondKeyColumnIsSorted() throws IOException {
    writtenBySpark("SELECT 1L k, 999 - id j FROM range(0, 1000, 1, 1)", SMALL_PAGES);
    table("probe", 1, "k,j", "SELECT 1L k, id j FROM range(3)");
    mergesUnderLimit(
        "SELECT probe.j, t.j other FROM probe LEFT JOIN t ON probe.k = t.k AND probe.j = t.j LIMIT 2");
  }

  @Test
  void falsePageIndexIsAnErrorThatNamesTheFile() throws IOException {
    Path file = writtenBySpark("SELECT id + 1000000 k FROM range(0, 1000, 1, 1)", SMALL_PAGES);
    String bytes = Files.readString(file, StandardCharsets.ISO_8859_1);
    Files.writeString(
        file, bytes.replace(asStored(1000550), asStored(5)), StandardCharsets.ISO_8859_1);

    assertThatThrownBy(() -> spark.sql("SELECT * FROM t x JOIN t y USING (k)").collect())
        .hasMessageContaining(FILE_NAME)
        .hasStackTraceContaining("Rewrite the table");
  }

  @Test
  void falseOrderOfSparksOwnScanIsAnError() throws IOException {
    writtenBySpark("SELECT 9 - id k FROM range(0, 10, 1, 1)", SMALL_PAGES);
    set("spark.sql.legacy.bucketedTableScan.outputOrdering", true);
    set("spark.sql.files.ignoreMissingFiles", true);

    assertThatThrownBy(() -> spark.sql("SELECT * FROM t x JOIN t y USING (k)").collect())
        .hasMessageContaining("not in the order");
  }

  @Test
  void pagesAreSkippedByTheOtherLanesKeysAndByFilters() throws IOException {
    writtenBySpark("SELECT id k, id v FROM range(0, 100000, 1, 1)", SMALL_PAGES);
    table("probe", 1, "k", "SELECT id * 30000 + 7 k FROM range(4)");
    set(BATCH_ROWS, 50);
    assertThat(
            merges(2, "SELECT * FROM probe JOIN t USING (k)")
                .metric(LockstepScan.class, "numOutputRows"))
        .isLessThan(1000);

    // Only a page that is skipped keeps this division from failing, in Spark too.
    merges(2, "SELECT * FROM t JOIN probe USING (k) WHERE 1 / v > 0 AND v > 50000");
  }

  /** Spark pushes the limit into the left lane, which then has its own scan. */
  private static void mergesUnderLimit(String sql) {
    Plan plan = sameRows(sql);
    assertThat(plan.laneCounts()).containsExactly(2);
    assertThat(plan.scans()).singleElement().asString().contains("default.t,");
  }

  private static String asStored(long value) {
    return new String(
        ByteBuffer.allocate(8).order(ByteOrder.LITTLE_ENDIAN).putLong(value).array(),
        StandardCharsets.ISO_8859_1);
  }
}
