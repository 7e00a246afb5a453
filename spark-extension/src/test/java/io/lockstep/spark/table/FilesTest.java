package io.lockstep.spark.table;

import static org.assertj.core.api.Assertions.assertThat;

import io.lockstep.spark.table.format.DataFile;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.ArrayList;
import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.apache.hadoop.conf.Configuration;
import org.apache.parquet.column.Encoding;
import org.apache.parquet.hadoop.ParquetFileReader;
import org.apache.parquet.hadoop.metadata.ColumnChunkMetaData;
import org.apache.parquet.hadoop.metadata.CompressionCodecName;
import org.apache.parquet.hadoop.util.HadoopInputFile;
import org.apache.parquet.internal.column.columnindex.BoundaryOrder;
import org.apache.parquet.schema.PrimitiveType.PrimitiveTypeName;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Row;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** The Parquet files, as other programs see them. */
class FilesTest extends TableTestBase {
  private Dataset<Row> mixed() {
    return spark
        .range(70_000)
        .selectExpr(
            "id * 7 k",
            "pmod(xxhash64(id), 1000000) narrow",
            "xxhash64(id) random",
            "if(id between 20000 and 45000, null, int(id)) gaps",
            "if(id % 2 = 0, -2147483648 + int(id), 2147483647 - int(id)) extremes",
            "timestamp_seconds(id) at",
            "md5(string(id)) text",
            "if(id % 2 = 0, -9223372036854775807 + id, 9223372036854775807 - id) far",
            "if(id % 9 = 0, null, smallint(id % 30000)) small",
            "cast(id / 100 as decimal(9, 2)) price",
            "date_add(date'1500-01-01', int(id)) born",
            "array(id, null, id + 1) list");
  }

  @Test
  void keysHaveAscendingPageBoundsAndIntegersArePackedWhereThatIsSmaller() throws IOException {
    keyed(mixed(), 1).save(path);
    try (ParquetFileReader file =
        ParquetFileReader.open(
            HadoopInputFile.fromPath(
                new org.apache.hadoop.fs.Path(parquetFiles().get(0).toUri()),
                new Configuration()))) {
      List<ColumnChunkMetaData> columns = file.getRowGroups().get(0).getColumns();
      assertThat(file.readColumnIndex(columns.get(0)).getBoundaryOrder())
          .isEqualTo(BoundaryOrder.ASCENDING);
      assertThat(file.readOffsetIndex(columns.get(0)).getPageCount()).isGreaterThan(1);
      assertThat(columns.get(1).getEncodings()).contains(Encoding.DELTA_BINARY_PACKED);
      assertThat(columns.get(2).getEncodings()).doesNotContain(Encoding.DELTA_BINARY_PACKED);
      assertThat(columns.get(5).getPrimitiveType().getPrimitiveTypeName())
          .isEqualTo(PrimitiveTypeName.INT64);
      assertThat(columns.get(0).getCodec()).isEqualTo(CompressionCodecName.SNAPPY);
      assertThat(columns.get(2).getCodec()).isEqualTo(CompressionCodecName.UNCOMPRESSED);
    }
  }

  @ParameterizedTest
  @ValueSource(strings = {"snappy", "ZSTD", "none"})
  void stockSparkAndDuckDbReadTheFiles(String codec) throws SQLException {
    keyed(mixed(), 1).option("compression", codec).option("parquet.block.size", 2 << 20).save(path);
    String[] sums = {
      "count(*)",
      "sum(k)",
      "sum(narrow)",
      "sum(random % 1000)",
      "sum(gaps)",
      "sum(extremes % 999)",
      "count(gaps)",
      "sum(far % 999)",
      "sum(small)",
      "sum(price)",
      "min(born)",
      "max(born)",
      "max(text)"
    };
    List<String> expected = texts(mixed().selectExpr(sums));
    String file = parquetFiles().get(0).toString();
    assertThat(texts(stock.read().parquet(file).selectExpr(sums))).isEqualTo(expected);
    stock.conf().set("spark.sql.parquet.enableVectorizedReader", false);
    assertThat(texts(stock.read().parquet(file).selectExpr(sums))).isEqualTo(expected);
    assertThat(duckDb("SELECT " + String.join(",", sums) + " FROM '" + file + "'"))
        .isEqualTo(expected);
    assertThat(duckDb("SELECT max(row_group_id) > 0 FROM parquet_metadata('" + file + "')"))
        .containsExactly("true");
    assertRows(
        load().where("k between 400000 and 400100"), mixed().where("k between 400000 and 400100"));
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "xxhash64(id)",
        "xxhash64(id div 3)",
        "if(id % 5 = 0, xxhash64(id), id)",
        "rand(1)"
      })
  void filesAreAtMostAQuarterLargerThanSparks(String payload) {
    Dataset<Row> rows = spark.range(0, 150_000, 1, 1).selectExpr("0 k", payload + " v");
    keyed(rows, 1).save(path);
    load().coalesce(1).write().parquet(folder.resolve("stock").toString());
    long stockBytes = parquetFiles().get(0).toFile().length();
    assertThat(parquetFiles().get(0)).startsWith(folder.resolve("stock"));
    assertThat(DataFile.bytes(manifest().files())).isLessThanOrEqualTo(stockBytes * 5 / 4);
  }

  @Test
  void theDocumentedRecipeReadsTheCurrentRowsWithoutLockstep() throws IOException, SQLException {
    keyed(rows(100, 110), 2).partitionBy("p").save(path);
    writer(rows(0, 10), "overwrite").save(path);
    Dataset<Row> wider = rows(10, 12).selectExpr("*", "k extra");
    writer(wider, "append").option("mergeSchema", true).save(path);
    Matcher recipe =
        Pattern.compile("```sql\n(.*?)```", Pattern.DOTALL)
            .matcher(Files.readString(Path.of("../docs/format.md")));
    assertThat(recipe.find()).isTrue();
    assertThat(duckDb(recipe.group(1).replace("/data/orders", path)))
        .isEqualTo(texts(load().select("k", "v", "p", "extra")));
  }

  /** The rows of the last of the statements. */
  private static List<String> duckDb(String script) throws SQLException {
    List<String> statements = List.of(script.strip().split(";", 0));
    List<String> rows = new ArrayList<>();
    try (Connection connection = DriverManager.getConnection("jdbc:duckdb:");
        Statement statement = connection.createStatement()) {
      statement.execute("SET autoinstall_known_extensions = false");
      for (String sql : statements.subList(0, statements.size() - 1)) {
        statement.execute(sql);
      }
      try (ResultSet result = statement.executeQuery(statements.get(statements.size() - 1))) {
        while (result.next()) {
          List<String> values = new ArrayList<>();
          for (int i = 1; i <= result.getMetaData().getColumnCount(); i++) {
            values.add(result.getString(i));
          }
          rows.add(String.join("|", values));
        }
      }
    }
    return rows.stream().sorted().toList();
  }
}
