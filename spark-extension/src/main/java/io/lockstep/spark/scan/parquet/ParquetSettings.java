package io.lockstep.spark.scan.parquet;

import io.lockstep.spark.shim.Changes43;
import io.lockstep.spark.shim.Scala;
import java.io.Serializable;
import java.util.List;
import java.util.Optional;
import org.apache.parquet.filter2.predicate.FilterApi;
import org.apache.parquet.filter2.predicate.FilterPredicate;
import org.apache.parquet.hadoop.metadata.FileMetaData;
import org.apache.spark.sql.execution.datasources.DataSourceUtils;
import org.apache.spark.sql.execution.datasources.parquet.ParquetFilters;
import org.apache.spark.sql.execution.datasources.parquet.ParquetOptions;
import org.apache.spark.sql.internal.SQLConf;
import org.apache.spark.sql.sources.Filter;
import org.apache.spark.sql.sources.IsNotNull;

/** What the session says about reading Parquet, taken on the driver as Spark's reader takes it. */
public record ParquetSettings(
    boolean caseSensitive,
    boolean readsFieldIds,
    boolean convertsInt96,
    String datetimeRebase,
    String int96Rebase,
    PushDown pushDown)
    implements Serializable {

  /** The filters that may rule out row groups and pages, and the kinds that are allowed to. */
  public record PushDown(
      List<Filter> filters,
      boolean dates,
      boolean timestamps,
      boolean decimals,
      boolean strings,
      int inThreshold)
      implements Serializable {}

  public static ParquetSettings of(SQLConf conf, ParquetOptions options, List<Filter> filters) {
    // Every inner join infers NULL checks, which alone rule out too little to pay for the indexes.
    boolean pushes =
        conf.parquetFilterPushDown() && !filters.stream().allMatch(IsNotNull.class::isInstance);
    return new ParquetSettings(
        conf.caseSensitiveAnalysis(),
        conf.parquetFieldIdReadEnabled(),
        conf.isParquetINT96TimestampConversion(),
        options.datetimeRebaseModeInRead(),
        options.int96RebaseModeInRead(),
        new PushDown(
            pushes ? filters : List.of(),
            conf.parquetFilterPushDownDate(),
            conf.parquetFilterPushDownTimestamp(),
            conf.parquetFilterPushDownDecimal(),
            conf.parquetFilterPushDownStringPredicate(),
            conf.parquetFilterPushDownInFilterThreshold()));
  }

  Optional<FilterPredicate> predicate(FileMetaData file) {
    if (pushDown.filters().isEmpty()) {
      return Optional.empty();
    }
    ParquetFilters translator =
        Changes43.parquetFilters(
            file.getSchema(),
            pushDown.dates(),
            pushDown.timestamps(),
            pushDown.decimals(),
            pushDown.strings(),
            pushDown.inThreshold(),
            caseSensitive,
            DataSourceUtils.datetimeRebaseSpec(file.getKeyValueMetaData()::get, datetimeRebase));
    return pushDown.filters().stream()
        .flatMap(filter -> Scala.optional(translator.createFilter(filter)).stream())
        .reduce(FilterApi::and);
  }
}
