package io.lockstep.spark.shim;

import java.util.List;
import java.util.Optional;
import java.util.function.Function;
import org.apache.spark.api.java.JavaRDD;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.SparkSession;
import org.apache.spark.sql.catalyst.InternalRow;
import org.apache.spark.sql.catalyst.plans.logical.LogicalPlan;
import org.apache.spark.sql.execution.QueryExecution;
import org.apache.spark.sql.execution.SQLExecution;
import org.apache.spark.sql.internal.SQLConf;
import scala.Option;

/** The data source's calls on a session. */
public final class TableSessions {
  private TableSessions() {}

  public static Dataset<Row> dataFrame(SparkSession spark, LogicalPlan plan) {
    return Changes40.dataFrame(spark, plan);
  }

  /** A session like this one in which a scan of a bucketed table always gives a task a bucket. */
  public static SparkSession keepingBuckets(SparkSession spark) {
    SparkSession copy = Changes40.cloneSession(spark);
    copy.conf().set(SQLConf.AUTO_BUCKETED_SCAN_ENABLED().key(), false);
    return copy;
  }

  /** Runs a job over a query's rows as an execution that listeners and the UI see. */
  public static <T> List<T> run(
      QueryExecution query, String name, Function<JavaRDD<InternalRow>, List<T>> job) {
    return SQLExecution.withNewExecutionId(
        query, Option.apply(name), () -> job.apply(query.toRdd().toJavaRDD()));
  }

  /** The innermost command or query that this thread is executing. */
  public static Optional<LogicalPlan> runningPlan(SparkSession spark) {
    return Optional.ofNullable(
            spark.sparkContext().getLocalProperty(SQLExecution.EXECUTION_ID_KEY()))
        .map(id -> SQLExecution.getQueryExecution(Long.parseLong(id)))
        .map(QueryExecution::logical);
  }
}
