package io.lockstep.spark;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.lockstep.spark.scan.parquet.ParquetFile;
import io.lockstep.spark.scan.parquet.ParquetProbe;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.SQLException;
import java.util.List;
import java.util.Map;
import java.util.Random;
import org.apache.hadoop.fs.ChecksumException;
import org.apache.hadoop.fs.FileSystem;
import org.apache.spark.SparkException;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** Lockstep's Parquet decoder against Spark's reader. */
class DecoderTest extends FileTest {
  private static final String ALL_ROWS = "SELECT * FROM t LEFT JOIN probe USING (k)";
  private static final String SOME_ROWS = "SELECT * FROM probe JOIN t USING (k)";

  @BeforeAll
  static void createProbe() {
    table("probe", 1, "k", "SELECT id * id k FROM range(60)");
  }

  @ParameterizedTest
  @CsvSource({
    "snappy, v1, true",
    "none, v1, false",
    "zstd, v2, true",
    "gzip, v2, false",
    "lz4_raw, v1, true",
    "lz4, v1, false"
  })
  void readsWhatSparkWrites(String codec, String version, boolean dictionary) throws IOException {
    // Version 2 writes byte arrays as deltas, unless they are in a dictionary.
    List<String> types =
        version.equals("v1")
            ? TypesTest.FLAT
            : TypesTest.FLAT.stream()
                .filter(type -> !type.matches(".*(md5|DECIMAL\\(38).*"))
                .toList();
    set("spark.sql.parquet.outputTimestampType", dictionary ? "INT96" : "TIMESTAMP_MICROS");
    // Few values at first and many later, so that dictionaries overflow; then a stretch of NULLs.
    Path file =
        writtenBySpark(
            "SELECT id k, id % 3 required, IF(id < 9999, NULL, id) empty, "
                + TypesTest.columns(types)
                + " FROM (SELECT id, CASE WHEN id < 900 THEN id % 11 WHEN id < 2400 THEN id WHEN id < 2900 THEN 5 ELSE 6 END n FROM range(0, 3500, 1, 1))",
            Map.of(
                "compression",
                codec,
                "parquet.writer.version",
                version,
                "parquet.enable.dictionary",
                String.valueOf(dictionary),
                "parquet.dictionary.page.size",
                "1500",
                "parquet.page.size",
                "900",
                "parquet.block.size",
                "70000"));
    set(BATCH_ROWS, 333);

    assertThat(ParquetProbe.undecodable(spark, file)).isEmpty();
    merges(2, ALL_ROWS);
    merges(2, SOME_ROWS);
    merges(2, ALL_ROWS + " WHERE c3 BETWEEN 9000000 AND 12000000");
  }

  @ParameterizedTest
  @CsvSource({"snappy, v1, 1", "none, v1, 4096", "zstd, v2, 333"})
  void readsNestedColumnsThatSparkWrites(String codec, String version, int batchRows)
      throws IOException {
    List<String> types =
        List.of(
            "sequence(0, n % 4)",
            "slice(array(n, NULL, -n), 1, int(n % 4))",
            "IF(n = 1201, sequence(1, 9000), array_repeat(int(n), int(n % 2)))",
            "map(string(n % 9), array(n, NULL), 'other', NULL)",
            "IF(n % 2 = 0, map_from_arrays(slice(array(n), 1, 0), slice(array(1D), 1, 0)), map(n, n / 3))",
            "named_struct('a', nullif(n % 3, 0), 'b', IF(n % 7 = 0, NULL, named_struct('c', string(n % 5), 'd', n % 2 = 0)))",
            "array(named_struct('a', IF(n % 2 = 0, NULL, array(array(n), slice(array(n), 1, 0), NULL)), 'b', n), NULL)",
            "named_struct('tags', array_repeat(string(n % 6), int(n % 3)), 'day', date_add(DATE'2020-01-01', int(n)))");
    Path file =
        writtenBySpark(
            "SELECT id k, named_struct('x', id) required, array(id) one, "
                + "array_repeat(sequence(0, id % 3), int(1 + id % 4)) dense, "
                + TypesTest.columns(types)
                + " FROM (SELECT id, IF(id < 2400, id, id DIV 400) n FROM range(0, 3500, 1, 1))",
            Map.of(
                "compression",
                codec,
                "parquet.writer.version",
                version,
                "parquet.page.size",
                "900",
                "parquet.block.size",
                "70000"));
    set(BATCH_ROWS, batchRows);

    assertThat(ParquetProbe.undecodable(spark, file)).isEmpty();
    merges(2, ALL_ROWS);
    merges(2, SOME_ROWS);
    merges(2, ALL_ROWS + " WHERE c5.a = 2 AND k > 1700");
    merges(2, "SELECT k, c5.b.c, c6.b, size(c7.tags) FROM probe FULL JOIN t USING (k)");
  }

  @Test
  void leavesOlderFormsOfNestingAndMissingFieldsToSparksReader() throws IOException {
    set("spark.sql.parquet.writeLegacyFormat", true);
    Path file =
        writtenBySpark(
            "SELECT id k, array(id) a, map(id, id) m, named_struct('x', id) s FROM range(0, 99, 1, 1)",
            Map.of());
    declare(file, "k BIGINT, a ARRAY<BIGINT>, s STRUCT<X: BIGINT, added: INT>");

    assertThat(ParquetProbe.undecodable(spark, file)).containsExactly("a", "s");
    merges(2, ALL_ROWS);
  }

  @ParameterizedTest
  @ValueSource(
      strings = {"PARQUET_VERSION V1, COMPRESSION snappy", "PARQUET_VERSION V2, COMPRESSION zstd"})
  void readsWhatDuckDbWrites(String options) throws IOException, SQLException {
    set("spark.sql.parquet.datetimeRebaseModeInRead", "CORRECTED");
    Path file =
        writtenByDuckDb(
            """
            SELECT i k, CASE WHEN i % 7 > 0 THEN (hash(i) >> 1)::BIGINT END big, (i * 31)::INT whole, i % 2 = 0 flag,
              CASE WHEN i % 3 > 0 THEN 'name' || (i % 20) END word, (i / 8)::DECIMAL(12, 3) price,
              DATE '2020-01-01' + i::INT AS day, TIMESTAMP '2020-01-01' + to_seconds(i) AS moment, NULL::INT AS unknown,
            CASE WHEN i % 4 > 0 THEN {'x': nullif(i % 5, 0), 'y': {'z': 'z' || (i % 3)}} END point
            FROM range(5000) r(i) ORDER BY i
            """,
            options + ", ROW_GROUP_SIZE 2048");

    assertThat(ParquetProbe.undecodable(spark, file)).isEmpty();
    merges(2, ALL_ROWS);
    merges(2, SOME_ROWS);
  }

  @Test
  void leavesConversionsToSparksReader() throws IOException {
    set("spark.sql.parquet.datetimeRebaseModeInWrite", "LEGACY");
    boolean widens = SparkLine.isAtLeast("4.0");
    Path file =
        writtenBySpark(
            "SELECT "
                + (widens ? "int(id)" : "id")
                + " K, DATE'1001-01-01' old, float(id) f, CAST(id AS DECIMAL(5, 1)) d FROM range(0, 99, 1, 1)",
            Map.of());
    assertThat(ParquetProbe.undecodable(spark, file)).containsExactly("old");

    declare(
        file,
        "k BIGINT, old DATE, added STRING DEFAULT 'none'"
            + (widens ? ", f DOUBLE, d DECIMAL(12, 3)" : ""));
    merges(2, ALL_ROWS);
  }

  @Test
  void sparksReaderFollowsEachQuerysSettingsAndFilters() throws IOException {
    set("spark.sql.parquet.datetimeRebaseModeInWrite", "LEGACY");
    Path file =
        writtenBySpark(
            "SELECT id k, DATE'1001-01-01' old, id V FROM range(0, 3500, 1, 1)",
            Map.of("parquet.page.size", "900"));
    assertThat(ParquetProbe.undecodable(spark, file)).containsExactly("old");
    declare(file, "k BIGINT, old DATE, v BIGINT");

    merges(2, ALL_ROWS + " WHERE k < 100");
    merges(2, ALL_ROWS + " WHERE k < 3000");
    merges(2, ALL_ROWS);
    set("spark.sql.caseSensitive", true);
    merges(2, ALL_ROWS);
  }

  @Test
  void missingFileIsSparksError() throws IOException {
    Path file = writtenBySpark("SELECT id k FROM range(9)", Map.of());
    spark.table("t").count();
    Files.delete(file);
    assertThatThrownBy(() -> spark.sql(ALL_ROWS).collect())
        .hasStackTraceContaining(SparkLine.missingFile())
        .hasMessageContaining(FILE_NAME);
  }

  @Test
  void localChecksumsAreVerifiedUnlessTheUserTurnsThatOff() throws IOException {
    Path file = writtenBySpark("SELECT id k, md5(string(id)) word FROM range(9000)", Map.of());
    byte[] whole = Files.readAllBytes(file);
    FileSystem local = FileSystem.getLocal(spark.sparkContext().hadoopConfiguration());
    byte[] other = whole.clone();
    other[whole.length - 9]++;
    try (OutputStream out = local.create(new org.apache.hadoop.fs.Path(file.toUri()))) {
      out.write(other);
    }
    Files.write(file, whole);

    assertThatThrownBy(() -> spark.sql(ALL_ROWS).collect())
        .hasRootCauseInstanceOf(ChecksumException.class)
        .hasStackTraceContaining(ParquetFile.class.getName());
    local.setVerifyChecksum(false);
    try {
      merges(2, ALL_ROWS);
    } finally {
      local.setVerifyChecksum(true);
    }
  }

  @ParameterizedTest
  @CsvSource({"none, v1", "none, v2", "snappy, v1"})
  @Timeout(120)
  void damagedPageIsAnErrorThatNamesTheFileOrGoesUnnoticed(String codec, String version)
      throws IOException {
    Path file =
        writtenBySpark(
            "SELECT id k, IF(id % 3 = 0, NULL, id % 5) small, string(id % 4) word, id % 2 = 0 flag, array_repeat(named_struct('a', nullif(id % 3, 0), 'b', id), int(id % 3)) nested FROM range(0, 300, 1, 1)",
            Map.of(
                "compression",
                codec,
                "parquet.writer.version",
                version,
                "parquet.page.row.count.limit",
                "20",
                "parquet.page.size.row.check.min",
                "20"));
    byte[] whole = Files.readAllBytes(file);
    Random random = new Random(11);
    int errors = 0;
    for (int attempt = 0; attempt < 30; attempt++) {
      byte[] damaged = whole.clone();
      for (int flips = 0; flips < 3; flips++) {
        damaged[4 + random.nextInt(whole.length / 2)] =
            (byte) (random.nextBoolean() ? -1 : random.nextInt());
      }
      Files.write(file, damaged);
      try {
        spark.sql(ALL_ROWS).collect();
      } catch (Exception e) {
        assertThat(e).isInstanceOf(SparkException.class).hasMessageContaining(FILE_NAME);
        errors++;
      }
    }
    assertThat(errors).isPositive();
  }
}
