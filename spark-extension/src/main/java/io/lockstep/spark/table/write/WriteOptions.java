package io.lockstep.spark.table.write;

import io.lockstep.spark.shim.Scala;
import io.lockstep.spark.table.format.TableException;
import io.lockstep.spark.table.read.Table;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import org.apache.spark.sql.execution.datasources.DataSourceUtils;
import org.apache.spark.sql.internal.SQLConf;

/** What a write states. What it leaves empty comes from the table, or from a default. */
public record WriteOptions(
    Optional<List<String>> key,
    Optional<Integer> buckets,
    Optional<List<String>> partitionBy,
    Optional<String> compression,
    boolean mergeSchema,
    boolean dynamicOverwrite) {

  public static final String KEY = "key";
  public static final String BUCKETS = "buckets";
  public static final String PARTITION_BY = "partitionBy";
  public static final String MERGE_SCHEMA = "mergeSchema";
  public static final String OVERWRITE_MODE = "partitionOverwriteMode";

  private static final List<String> CODECS =
      List.of("snappy", "zstd", "gzip", "lz4_raw", "uncompressed", "none");

  /** Options that would be taken for Hadoop's and ignored, though their meaning is plain. */
  private static final Map<String, String> REMEDIES =
      Map.of(
          "keys", "Use the option 'key'.",
          "bucketBy", "Use the options 'key' and 'buckets'.",
          "sortBy", "A table is always sorted on the option 'key'.",
          "bucket", "Use the option 'buckets'.",
          "numBuckets", "Use the option 'buckets'.",
          "replaceWhere", "Use partitionOverwriteMode=dynamic, or INSERT OVERWRITE ... PARTITION.");

  public static WriteOptions of(Table table) {
    Map<String, String> options = Table.ignoringCase(table.options());
    REMEDIES.forEach((name, remedy) -> {
      if (options.containsKey(name)) {
        throw new TableException("Lockstep has no option '" + name + "'. " + remedy);
      }
    });
    if (options.containsKey("__clustering_columns")) {
      throw noClusterBy();
    }
    SQLConf conf = table.conf();
    return new WriteOptions(
        text(options, KEY).map(names -> ColumnNames.parse(KEY, names)),
        text(options, BUCKETS).map(count -> bucketCount(count, conf)),
        partitionBy(options),
        choice(options, "compression", CODECS)
            .map(codec -> codec.equals("none") ? "uncompressed" : codec),
        choice(options, MERGE_SCHEMA, List.of("true", "false")).orElse("").equals("true"),
        choice(options, OVERWRITE_MODE, List.of("static", "dynamic"))
            .orElse(conf.getConfString(SQLConf.PARTITION_OVERWRITE_MODE().key()))
            .equalsIgnoreCase("dynamic"));
  }

  public static TableException noClusterBy() {
    return new TableException(
        "A lockstep table cannot have clusterBy or CLUSTER BY. Use the option 'key', or CLUSTERED"
            + " BY (...) INTO n BUCKETS.");
  }

  public static int bucketCount(String text, SQLConf conf) {
    String digits = text.strip();
    long count = digits.matches("\\+?[0-9]{1,18}") ? Long.parseLong(digits) : 0;
    if (count < 1 || count > conf.bucketingMaxBuckets()) {
      throw new TableException(
          "'buckets' must be a whole number from 1 to %s (Spark's %s), but is \"%s\"."
              .formatted(conf.bucketingMaxBuckets(), SQLConf.BUCKETING_MAX_BUCKETS().key(), text));
    }
    return (int) count;
  }

  private static Optional<List<String>> partitionBy(Map<String, String> options) {
    return text(options, DataSourceUtils.PARTITIONING_COLUMNS_KEY())
        .map(json -> Scala.<String>list(DataSourceUtils.decodePartitioningColumns(json)))
        .or(() -> text(options, PARTITION_BY).map(list -> ColumnNames.parse(PARTITION_BY, list)));
  }

  private static Optional<String> choice(
      Map<String, String> options, String name, List<String> choices) {
    Optional<String> value = text(options, name).map(text -> text.strip().toLowerCase(Locale.ROOT));
    if (value.isPresent() && !choices.contains(value.get())) {
      throw new TableException(
          "The option '%s' must be one of %s, but is \"%s\"."
              .formatted(name, String.join(", ", choices), options.get(name)));
    }
    return value;
  }

  private static Optional<String> text(Map<String, String> options, String name) {
    return Optional.ofNullable(options.get(name));
  }
}
