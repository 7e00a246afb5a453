package io.lockstep.spark.table;

import static org.assertj.core.api.Assertions.assertThat;

import io.lockstep.spark.SparkLine;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Row;
import org.junit.jupiter.api.Test;

class TypesTest extends TableTestBase {
  private static final List<String> ATOMIC =
      List.of(
          "id % 2 = 0",
          "tinyint(id - 5)",
          "smallint(id)",
          "int(elt(int(id % 3) + 1, -2147483648, 2147483647, 0))",
          "bigint(elt(int(id % 3) + 1, '-9223372036854775808', '9223372036854775807', '0'))",
          "float(elt(int(id % 4) + 1, 'NaN', '-0.0', '0.1', 'inf'))",
          "double(elt(int(id % 5) + 1, 'NaN', '-0.0', '0.0', '-inf', '2e-3'))",
          "cast(id / 7 as decimal(9, 2))",
          "cast(id / 7 as decimal(38, 20))",
          "elt(int(id % 5) + 1, '', 'a/b=c', '../é\"\\\\', '__HIVE_DEFAULT_PARTITION__', ' ')",
          "unhex(concat('ff', hex(id)))",
          "date_add(date'1582-10-01', int(id))",
          "timestamp_micros(id * 1000001 - 20000000000000000)",
          "timestamp_ntz'2020-03-08 02:30:00' + make_dt_interval(0, 0, id)",
          "make_ym_interval(int(id))",
          "make_dt_interval(int(id))");
  private static final List<String> OTHER_KEYS =
      List.of(
          "array(id % 3, null)",
          "named_struct('a', id % 2, 'b', string(id))",
          "elt(int(id % 3) + 1, 'a', 'B', 'A') COLLATE UTF8_LCASE");

  /** Columns c0, c1 and so on, each NULL in some rows. */
  private Dataset<Row> columns(List<String> values) {
    List<String> columns = new ArrayList<>(List.of("id k"));
    for (String value : writable(values)) {
      columns.add("if(id %% 7 = 6, null, %s) c%d".formatted(value, columns.size() - 1));
    }
    return spark.range(0, 14, 1, 1).selectExpr(columns.toArray(String[]::new));
  }

  /** Spark 3.5 gives intervals to no source but its own, and Parquet holds VOID from 4.1 on. */
  private static List<String> writable(List<String> values) {
    return SparkLine.known(values).stream()
        .filter(value -> SparkLine.isAtLeast("4.0") || !value.startsWith("make_"))
        .filter(value -> SparkLine.isAtLeast("4.1") || !value.equals("null"))
        .toList();
  }

  private static Dataset<Row> asText(Dataset<Row> rows) {
    return rows.selectExpr(
        Arrays.stream(rows.columns()).map(name -> "string(" + name + ")").toArray(String[]::new));
  }

  @Test
  void everyTypeThatSparkCanHashAndSortIsAKey() {
    List<String> keys = new ArrayList<>(ATOMIC);
    keys.addAll(OTHER_KEYS);
    for (String key : writable(keys)) {
      Dataset<Row> rows = columns(List.of(key));
      keyed(rows, 2).option("key", "c0").mode("overwrite").save(path);
      assertRows(asText(load()), asText(rows));
      assertSound();
    }
  }

  @Test
  void everyTypeThatParquetHoldsIsAPayload() {
    List<String> values = new ArrayList<>(ATOMIC);
    values.addAll(OTHER_KEYS);
    values.addAll(
        List.of("map(id, array(named_struct('x', id)))", "parse_json(string(id))", "null"));
    Dataset<Row> rows = columns(values);
    spark.conf().set("spark.sql.parquet.datetimeRebaseModeInWrite", "LEGACY");
    spark.conf().set("spark.sql.parquet.outputTimestampType", "TIMESTAMP_MILLIS");
    keyed(rows, 2).save(path);
    assertThat(load().schema()).isEqualTo(rows.schema().asNullable());
    assertRows(asText(load()), asText(rows));
    assertSound();
  }

  @Test
  void partitionValuesOfEveryTypeComeBackExactlyInAnyTimeZone() {
    Dataset<Row> rows = columns(ATOMIC);
    spark.conf().set("spark.sql.session.timeZone", "America/Los_Angeles");
    keyed(rows, 1).partitionBy(rows.drop("k").columns()).save(path);
    spark.conf().set("spark.sql.session.timeZone", "Asia/Kolkata");
    assertRows(asText(load()), asText(rows));
    assertSound();
  }

  @Test
  void aPartitionValueThatTextCannotHoldIsRefused() {
    Dataset<Row> rows = spark.sql("SELECT 1 k, string(unhex('ff')) p");
    assertRefused(() -> keyed(rows, 1).partitionBy("p").save(path), "not valid UTF-8");
  }
}
