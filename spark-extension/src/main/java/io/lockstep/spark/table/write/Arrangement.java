package io.lockstep.spark.table.write;

import io.lockstep.spark.shim.Scala;
import io.lockstep.spark.shim.TablePlans;
import io.lockstep.spark.shim.TableSessions;
import io.lockstep.spark.table.format.Definition;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;
import org.apache.spark.sql.Column;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.SparkSession;
import org.apache.spark.sql.catalyst.expressions.Attribute;
import org.apache.spark.sql.catalyst.expressions.Expression;
import org.apache.spark.sql.catalyst.expressions.Literal;
import org.apache.spark.sql.catalyst.expressions.NamedExpression;
import org.apache.spark.sql.catalyst.plans.logical.LogicalPlan;
import org.apache.spark.sql.catalyst.plans.logical.Project;
import org.apache.spark.sql.catalyst.types.DataTypeUtils;
import org.apache.spark.sql.catalyst.util.CharVarcharUtils;
import org.apache.spark.sql.catalyst.util.QuotingUtils;
import org.apache.spark.sql.execution.QueryExecution;
import org.apache.spark.sql.execution.SparkPlan;
import org.apache.spark.sql.execution.adaptive.AdaptiveSparkPlanExec;
import org.apache.spark.sql.execution.datasources.HadoopFsRelation;
import org.apache.spark.sql.execution.datasources.LogicalRelation;
import org.apache.spark.sql.functions;
import org.apache.spark.sql.internal.SQLConf;
import org.apache.spark.sql.types.NullType;

/**
 * The query that gives each task one bucket, with the table's columns, sorted by partition and key.
 * Spark drops its shuffle and its sort where the rows arrive that way.
 */
final class Arrangement {
  private Arrangement() {}

  static QueryExecution of(Dataset<Row> rows, Definition definition) {
    LogicalPlan source = rows.queryExecution().commandExecuted();
    // Once it has dropped the shuffle, Spark would see no reason to scan a source by bucket.
    SparkSession spark =
        source.exists(Arrangement::isBucketed)
            ? TableSessions.keepingBuckets(rows.sparkSession())
            : rows.sparkSession();
    Dataset<Row> columns =
        TableSessions.dataFrame(spark, project(source, definition, spark.sessionState().conf()));
    Column[] order =
        columns(Stream.concat(definition.partitionBy().stream(), definition.key().stream()));
    if (definition.buckets() == 1) {
      // Spark never drops a shuffle into one partition.
      QueryExecution inPlace = columns.sortWithinPartitions(order).queryExecution();
      if (isOnePartition(inPlace.executedPlan())) {
        return inPlace;
      }
    }
    return columns
        .repartition(definition.buckets(), columns(definition.key().stream()))
        .sortWithinPartitions(order)
        .queryExecution();
  }

  private static boolean isBucketed(LogicalPlan node) {
    return node instanceof LogicalRelation scan
        && scan.relation() instanceof HadoopFsRelation files
        && files.bucketSpec().isDefined();
  }

  private static boolean isOnePartition(SparkPlan plan) {
    SparkPlan first =
        plan instanceof AdaptiveSparkPlanExec adaptive ? adaptive.initialPlan() : plan;
    return first.outputPartitioning().numPartitions() == 1;
  }

  private static LogicalPlan project(LogicalPlan source, Definition definition, SQLConf conf) {
    List<Attribute> available = Scala.list(source.output());
    List<String> names = available.stream().map(Attribute::name).toList();
    List<NamedExpression> columns = new ArrayList<>();
    for (Attribute target :
        Scala.<Attribute>list(DataTypeUtils.toAttributes(definition.schema()))) {
      Expression value =
          ColumnNames.find(target.name(), names, conf)
              .<Expression>map(name -> available.get(names.indexOf(name)))
              .filter(column -> !(column.dataType() instanceof NullType))
              .map(column -> CharVarcharUtils.stringLengthCheck(column, target))
              .orElseGet(() -> new Literal(null, target.dataType()));
      columns.add(
          value instanceof Attribute column && column.name().equals(target.name())
              ? column
              : TablePlans.alias(value, target.name()));
    }
    return new Project(Scala.seq(columns), source);
  }

  private static Column[] columns(Stream<String> names) {
    return names.map(QuotingUtils::quoteIdentifier).map(functions::col).toArray(Column[]::new);
  }
}
