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
import org.apache.spark.sql.execution.SortExec;
import org.apache.spark.sql.execution.SparkPlan;
import org.apache.spark.sql.execution.WholeStageCodegenExec;
import org.apache.spark.sql.execution.adaptive.AdaptiveSparkPlanExec;
import org.apache.spark.sql.execution.datasources.HadoopFsRelation;
import org.apache.spark.sql.execution.datasources.LogicalRelation;
import org.apache.spark.sql.functions;
import org.apache.spark.sql.internal.SQLConf;
import org.apache.spark.sql.types.NullType;

/**
 * The query that gives each task one bucket, with the table's columns, in key order within each
 * partition. Spark drops its shuffle and its sort where the rows arrive that way.
 *
 * @param interleaved whether the partitions' rows are mixed, as they came in key order
 */
record Arrangement(QueryExecution query, boolean interleaved) {
  static Arrangement of(Dataset<Row> rows, Definition definition) {
    LogicalPlan source = rows.queryExecution().commandExecuted();
    // Once it has dropped the shuffle, Spark would see no reason to scan a source by bucket.
    SparkSession spark =
        source.exists(Arrangement::isBucketed)
            ? TableSessions.keepingBuckets(rows.sparkSession())
            : rows.sparkSession();
    Dataset<Row> columns =
        TableSessions.dataFrame(spark, project(source, definition, spark.sessionState().conf()));
    QueryExecution byKey = inBuckets(columns, definition, definition.key().stream());
    if (definition.partitionBy().isEmpty()) {
      return new Arrangement(byKey, false);
    }
    Stream<String> order =
        Stream.concat(definition.partitionBy().stream(), definition.key().stream());
    return top(byKey) instanceof SortExec
        ? new Arrangement(inBuckets(columns, definition, order), false)
        : new Arrangement(byKey, true);
  }

  private static QueryExecution inBuckets(
      Dataset<Row> rows, Definition definition, Stream<String> sortedBy) {
    Column[] order = columns(sortedBy);
    if (definition.buckets() == 1) {
      // Spark never drops a shuffle into one partition.
      QueryExecution inPlace = rows.sortWithinPartitions(order).queryExecution();
      if (top(inPlace).outputPartitioning().numPartitions() == 1) {
        return inPlace;
      }
    }
    return rows.repartition(definition.buckets(), columns(definition.key().stream()))
        .sortWithinPartitions(order)
        .queryExecution();
  }

  private static boolean isBucketed(LogicalPlan node) {
    return node instanceof LogicalRelation scan
        && scan.relation() instanceof HadoopFsRelation files
        && files.bucketSpec().isDefined();
  }

  /** The last operator, as it is planned before any stage has run. */
  private static SparkPlan top(QueryExecution query) {
    SparkPlan plan = query.executedPlan();
    SparkPlan first =
        plan instanceof AdaptiveSparkPlanExec adaptive ? adaptive.initialPlan() : plan;
    return first instanceof WholeStageCodegenExec compiled ? compiled.child() : first;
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
