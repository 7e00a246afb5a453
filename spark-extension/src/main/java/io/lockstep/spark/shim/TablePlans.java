package io.lockstep.spark.shim;

import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.apache.hadoop.fs.Path;
import org.apache.spark.paths.SparkPath;
import org.apache.spark.sql.SaveMode;
import org.apache.spark.sql.catalyst.InternalRow;
import org.apache.spark.sql.catalyst.analysis.TableOutputResolver;
import org.apache.spark.sql.catalyst.catalog.CatalogTable;
import org.apache.spark.sql.catalyst.expressions.Alias;
import org.apache.spark.sql.catalyst.expressions.Expression;
import org.apache.spark.sql.catalyst.expressions.NamedExpression;
import org.apache.spark.sql.catalyst.plans.logical.InsertIntoStatement;
import org.apache.spark.sql.catalyst.plans.logical.LocalRelation$;
import org.apache.spark.sql.catalyst.plans.logical.LogicalPlan;
import org.apache.spark.sql.catalyst.types.DataTypeUtils;
import org.apache.spark.sql.catalyst.util.CharVarcharUtils;
import org.apache.spark.sql.execution.datasources.LogicalRelation;
import org.apache.spark.sql.execution.datasources.LogicalRelation$;
import org.apache.spark.sql.execution.datasources.PartitionedFile;
import org.apache.spark.sql.internal.SQLConf;
import org.apache.spark.sql.sources.BaseRelation;
import org.apache.spark.sql.types.StructType;
import scala.Option;

/** The plan nodes and analyzer hooks of the data source that differ between Spark versions. */
public final class TablePlans {
  /** A call of {@code saveAsTable}, before Spark has dropped or created anything. */
  public record SaveAsTable(CatalogTable table, SaveMode mode, LogicalPlan query) {}

  private TablePlans() {}

  public static LogicalPlan scan(BaseRelation relation) {
    return LogicalRelation$.MODULE$.apply(relation, false);
  }

  public static LogicalRelation withRelation(
      LogicalRelation node, BaseRelation relation, Optional<CatalogTable> table) {
    return CaseClasses.copy(
        LogicalRelation.class,
        node,
        Map.of("relation", relation, "catalogTable", Option.apply(table.orElse(null))));
  }

  public static InsertIntoStatement withTarget(InsertIntoStatement insert, LogicalPlan target) {
    return CaseClasses.copy(InsertIntoStatement.class, insert, Map.of("table", target));
  }

  /** The query's columns, matched by name and cast as for a table of Spark's own. */
  public static LogicalPlan assignByName(
      String table, StructType columns, LogicalPlan query, SQLConf conf) {
    return TableOutputResolver.resolveOutputColumns(
        table,
        Scala.seq(DataTypeUtils.toAttributes(columns)),
        query,
        true,
        conf,
        TableOutputResolver.resolveOutputColumns$default$6());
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
