package io.lockstep.benchmarks.query;

import io.lockstep.examples.support.LocalSpark;
import io.lockstep.examples.support.Plans;
import io.lockstep.examples.support.StoredTable;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.SaveMode;
import org.apache.spark.sql.SparkSession;

/** Spark with broadcasts off, and whatever an engine adds to it. */
final class SparkBackend implements Session {
  private final SparkSession spark;
  private Dataset<Row> last;

  SparkBackend(List<Map<String, String>> engineSettings) {
    Map<String, String> settings = new HashMap<>();
    settings.put("spark.sql.autoBroadcastJoinThreshold", "-1");
    engineSettings.forEach(settings::putAll);
    spark = LocalSpark.start(settings);
    last = spark.emptyDataFrame();
  }

  @Override
  public void register(StoredTable table) {
    table.register(spark);
  }

  @Override
  public List<String> collect(String sql) {
    last = spark.sql(sql);
    Row row = last.collectAsList().getFirst();
    return IntStream.range(0, row.size()).mapToObj(row::get).map(String::valueOf).toList();
  }

  @Override
  public void write(String sql, Path folder) {
    last = spark.sql(sql);
    last.write().mode(SaveMode.Overwrite).parquet(folder.toString());
  }

  @Override
  public List<String> lastJoins() {
    return Plans.joins(last);
  }

  @Override
  public void close() {
    spark.stop();
  }
}
