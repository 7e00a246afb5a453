package io.lockstep.spark.table.sql;

import io.lockstep.spark.shim.Scala;
import io.lockstep.spark.shim.TableSessions;
import io.lockstep.spark.table.read.ManifestIndex;
import io.lockstep.spark.table.read.Table;
import io.lockstep.spark.table.write.PartitionClause;
import io.lockstep.spark.table.write.TableWriter;
import java.io.IOException;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.SaveMode;
import org.apache.spark.sql.SparkSession;
import org.apache.spark.sql.catalyst.plans.logical.InsertIntoStatement;
import org.apache.spark.sql.catalyst.plans.logical.LogicalPlan;
import org.apache.spark.sql.catalyst.plans.logical.Project;
import org.apache.spark.sql.catalyst.rules.Rule;
import org.apache.spark.sql.execution.datasources.DataSourceAnalysis;
import org.apache.spark.sql.execution.datasources.HadoopFsRelation;
import org.apache.spark.sql.execution.datasources.LogicalRelation;
import org.apache.spark.sql.execution.datasources.PreprocessTableInsertion;
import org.jspecify.annotations.Nullable;

/**
 * INSERT INTO, INSERT OVERWRITE and saveAsTable. Spark's own rules match and cast the columns, and
 * they are called from here because no rule of ours can run between them and Spark's plan for a
 * file insert.
 */
public final class Inserts extends Rule<LogicalPlan> {
  @Override
  public LogicalPlan apply(LogicalPlan plan) {
    return plan.resolveOperatorsDown(
        Scala.everywhere(node ->
            node instanceof InsertIntoStatement insert
                    && insert.query().resolved()
                    && ManifestIndex.of(insert.table()).isPresent()
                ? command((InsertIntoStatement) PreprocessTableInsertion.apply(insert))
                : CatalogStatements.saveAsTable(node).orElse(node)));
  }

  private static LogicalPlan command(InsertIntoStatement insert) {
    HadoopFsRelation target = (HadoopFsRelation) ((LogicalRelation) insert.table()).relation();
    Map<String, @Nullable String> fixed = new HashMap<>();
    Scala.map(insert.partitionSpec())
        .forEach((column, value) -> {
          if (value.isDefined()) {
            fixed.put(column, value.get());
          }
        });
    LogicalPlan query =
        fixed.isEmpty()
            ? insert.query()
            : new Project(
                DataSourceAnalysis.convertStaticPartitions(
                    insert.query().output(),
                    insert.partitionSpec(),
                    insert.table().output(),
                    target.partitionSchema()),
                insert.query());
    return Commands.action(
        (insert.overwrite() ? "insert overwrite " : "insert into ") + target.location(),
        List.of(query),
        spark ->
            run(
                target,
                TableSessions.dataFrame(spark, query),
                insert.overwrite(),
                new PartitionClause(fixed),
                insert.ifPartitionNotExists()));
  }

  /** Writes rows that have the relation's columns, and moves the relation to the new version. */
  public static void run(
      HadoopFsRelation target,
      Dataset<Row> rows,
      boolean overwrite,
      PartitionClause clause,
      boolean onlyIfAbsent)
      throws IOException {
    SparkSession spark = rows.sparkSession();
    Table table = CatalogTables.forInsert(Table.open(spark, Scala.map(target.options())));
    TableWriter writer = new TableWriter(table, rows);
    if (overwrite) {
      writer.insertOverwrite(clause, onlyIfAbsent);
    } else {
      writer.save(SaveMode.Append);
    }
    target.location().refresh();
  }
}
