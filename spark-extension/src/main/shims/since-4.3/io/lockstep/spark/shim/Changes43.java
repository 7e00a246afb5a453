package io.lockstep.spark.shim;

import java.util.List;
import java.util.function.Supplier;
import org.apache.parquet.schema.MessageType;
import org.apache.spark.sql.catalyst.analysis.AnalysisContext;
import org.apache.spark.sql.catalyst.analysis.RelationCacheKey;
import org.apache.spark.sql.catalyst.expressions.Expression;
import org.apache.spark.sql.catalyst.plans.logical.LogicalPlan;
import org.apache.spark.sql.catalyst.plans.physical.ClusteredDistribution;
import org.apache.spark.sql.catalyst.plans.physical.Distribution;
import org.apache.spark.sql.catalyst.util.RebaseDateTime;
import org.apache.spark.sql.catalyst.util.package$;
import org.apache.spark.sql.execution.datasources.parquet.ParquetFilters;
import org.apache.spark.sql.types.StructType;
import org.apache.spark.sql.util.CaseInsensitiveStringMap;
import scala.Option;

/** The calls that Spark 4.3 changed, as they are from it on. */
public final class Changes43 {
  private Changes43() {}

  public static ParquetFilters parquetFilters(
      MessageType schema,
      boolean dates,
      boolean timestamps,
      boolean decimals,
      boolean strings,
      int inThreshold,
      boolean caseSensitive,
      RebaseDateTime.RebaseSpec rebase) {
    return new ParquetFilters(
        schema,
        dates,
        timestamps,
        decimals,
        strings,
        inThreshold,
        caseSensitive,
        rebase,
        Option.empty());
  }

  public static StructType withoutInternalMetadata(StructType columns) {
    return package$.MODULE$.removeInternalMetadata(columns, false);
  }

  static Distribution clustered(List<Expression> keys, Option<Object> partitions) {
    return new ClusteredDistribution(Scala.seq(keys), false, partitions, false);
  }

  /** The first answer for this key in the running analysis, views and subqueries included. */
  public static LogicalPlan oncePerAnalysis(List<String> key, Supplier<LogicalPlan> answer) {
    return AnalysisContext.get()
        .relationCache()
        .getOrElseUpdate(
            new RelationCacheKey(Scala.seq(key), Option.empty(), CaseInsensitiveStringMap.empty()),
            answer::get);
  }
}
