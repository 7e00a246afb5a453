package io.lockstep.spark.shim;

import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Function;
import java.util.function.Supplier;
import java.util.function.UnaryOperator;
import org.apache.hadoop.fs.Path;
import org.apache.spark.paths.SparkPath;
import org.apache.spark.sql.SaveMode;
import org.apache.spark.sql.SparkSession;
import org.apache.spark.sql.SparkSessionExtensions;
import org.apache.spark.sql.catalyst.InternalRow;
import org.apache.spark.sql.catalyst.analysis.AnalysisContext;
import org.apache.spark.sql.catalyst.analysis.TableOutputResolver;
import org.apache.spark.sql.catalyst.catalog.CatalogTable;
import org.apache.spark.sql.catalyst.expressions.Alias;
import org.apache.spark.sql.catalyst.expressions.Expression;
import org.apache.spark.sql.catalyst.expressions.NamedExpression;
import org.apache.spark.sql.catalyst.plans.logical.InsertIntoStatement;
import org.apache.spark.sql.catalyst.plans.logical.LocalRelation$;
import org.apache.spark.sql.catalyst.plans.logical.LogicalPlan;
import org.apache.spark.sql.catalyst.rules.Rule;
import org.apache.spark.sql.catalyst.types.DataTypeUtils;
import org.apache.spark.sql.catalyst.util.CharVarcharUtils;
import org.apache.spark.sql.execution.command.SaveAsV1TableCommand;
import org.apache.spark.sql.execution.datasources.LogicalRelation;
import org.apache.spark.sql.execution.datasources.LogicalRelation$;
import org.apache.spark.sql.execution.datasources.PartitionedFile;
import org.apache.spark.sql.internal.SQLConf;
import org.apache.spark.sql.sources.BaseRelation;
import org.apache.spark.sql.types.StructType;
import scala.Option;
import scala.PartialFunction;
import scala.Tuple2;

/** The plan nodes and analyzer hooks of the data source that differ between Spark versions. */
public final class TablePlans {
  /** A call of {@code saveAsTable}, before Spark has dropped or created anything. */
  public record SaveAsTable(CatalogTable table, SaveMode mode, LogicalPlan query) {}

  private TablePlans() {}

  public static Optional<SaveAsTable> saveAsTable(LogicalPlan plan) {
    return plan instanceof SaveAsV1TableCommand save
        ? Optional.of(new SaveAsTable(save.tableDesc(), save.mode(), save.query()))
        : Optional.empty();
  }

  /** Adds a rule that sees table names before Spark resolves them. */
  public static void injectBeforeResolution(
      SparkSessionExtensions extensions, Function<SparkSession, Rule<LogicalPlan>> rule) {
    extensions.injectHintResolutionRule(rule::apply);
  }

  /** The first answer for this key in the running analysis, views and subqueries included. */
  public static LogicalPlan oncePerAnalysis(List<String> key, Supplier<LogicalPlan> answer) {
    return AnalysisContext.get()
        .relationCache()
        .getOrElseUpdate(new Tuple2<>(Scala.seq(key), Option.empty()), answer::get);
  }

  /** A rewrite for Spark's tree walks. It returns the nodes that it leaves alone. */
  public static <T> PartialFunction<T, T> everywhere(UnaryOperator<T> rewrite) {
    return PartialFunction.fromFunction(rewrite::apply);
  }

  public static LogicalPlan scan(BaseRelation relation) {
    return LogicalRelation$.MODULE$.apply(relation, false);
  }

  public static LogicalRelation withRelation(
      LogicalRelation node, BaseRelation relation, Optional<CatalogTable> table) {
    return node.copy(
        relation,
        node.output(),
        Option.apply(table.orElse(null)),
        node.isStreaming(),
        node.stream());
  }

  public static InsertIntoStatement withTarget(InsertIntoStatement insert, LogicalPlan target) {
    return insert.copy(
        target,
        insert.partitionSpec(),
        insert.userSpecifiedCols(),
        insert.query(),
        insert.overwrite(),
        insert.ifPartitionNotExists(),
        insert.byName());
  }

  /** The query's columns, matched by name and cast as for a table of Spark's own. */
  public static LogicalPlan assignByName(
      String table, StructType columns, LogicalPlan query, SQLConf conf) {
    return TableOutputResolver.resolveOutputColumns(
        table,
        Scala.seq(Scala.list(DataTypeUtils.toAttributes(columns))),
        query,
        true,
        conf,
        false);
  }

  public static LogicalPlan noRows(StructType columns) {
    return LocalRelation$.MODULE$.apply(
        CharVarcharUtils.replaceCharVarcharWithStringInSchema(columns));
  }

  public static NamedExpression alias(Expression value, String name) {
    return new Alias(
        value,
        name,
        NamedExpression.newExprId(),
        Scala.seq(List.of()),
        Option.empty(),
        Scala.seq(List.of()));
  }

  public static PartitionedFile wholeFile(Path path, long bytes) {
    return new PartitionedFile(
        InternalRow.empty(),
        SparkPath.fromPath(path),
        0,
        bytes,
        new String[0],
        0,
        bytes,
        Scala.map(Map.<String, Object>of()));
  }
}
