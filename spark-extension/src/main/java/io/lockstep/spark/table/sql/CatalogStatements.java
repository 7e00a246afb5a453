package io.lockstep.spark.table.sql;

import io.lockstep.spark.shim.Changes41;
import io.lockstep.spark.shim.Scala;
import io.lockstep.spark.shim.TableCommand;
import io.lockstep.spark.table.format.TableException;
import io.lockstep.spark.table.write.PartitionClause;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.apache.spark.sql.SaveMode;
import org.apache.spark.sql.SparkSession;
import org.apache.spark.sql.catalyst.TableIdentifier;
import org.apache.spark.sql.catalyst.catalog.CatalogTable;
import org.apache.spark.sql.catalyst.catalog.CatalogTableType;
import org.apache.spark.sql.catalyst.plans.logical.LogicalPlan;
import org.apache.spark.sql.catalyst.plans.logical.Project;
import org.apache.spark.sql.catalyst.rules.Rule;
import org.apache.spark.sql.execution.command.AlterTableAddColumnsCommand;
import org.apache.spark.sql.execution.command.AlterTableAddPartitionCommand;
import org.apache.spark.sql.execution.command.AlterTableChangeColumnCommand;
import org.apache.spark.sql.execution.command.AlterTableDropPartitionCommand;
import org.apache.spark.sql.execution.command.AlterTableRenamePartitionCommand;
import org.apache.spark.sql.execution.command.CreateDataSourceTableAsSelectCommand;
import org.apache.spark.sql.execution.command.CreateDataSourceTableCommand;
import org.apache.spark.sql.execution.command.RepairTableCommand;
import org.apache.spark.sql.execution.command.ShowPartitionsCommand;
import org.apache.spark.sql.execution.command.TruncateTableCommand;
import scala.Option;

/** Takes over Spark's catalog commands on lockstep tables, which would go round the manifest. */
public final class CatalogStatements extends Rule<LogicalPlan> {
  private final SparkSession session;

  public CatalogStatements(SparkSession session) {
    this.session = session;
  }

  @Override
  public LogicalPlan apply(LogicalPlan plan) {
    // Spark Connect runs a statement again for each action unless its root is the command.
    if (plan instanceof Project all
        && all.child() instanceof TableCommand command
        && all.projectList().equals(command.output())) {
      return command;
    }
    return creation(plan).or(() -> alteration(plan)).orElse(plan);
  }

  private Optional<LogicalPlan> creation(LogicalPlan plan) {
    if (plan instanceof CreateDataSourceTableCommand create
        && CatalogTables.isLockstep(create.table())) {
      SaveMode mode = create.ignoreIfExists() ? SaveMode.Ignore : SaveMode.ErrorIfExists;
      return Optional.of(
          Commands.action(
              "create " + create.table().identifier(),
              List.of(),
              spark -> new CatalogWrite(spark, create.table(), mode).declare()));
    }
    return plan instanceof CreateDataSourceTableAsSelectCommand create
        ? save(create.table(), create.mode(), create.query())
        : Optional.empty();
  }

  /** Takes a saveAsTable before Spark has compared it with the catalog's entry. */
  static Optional<LogicalPlan> saveAsTable(LogicalPlan plan) {
    return Changes41.saveAsTable(plan)
        .flatMap(call -> save(call.table(), call.mode(), call.query()));
  }

  private static Optional<LogicalPlan> save(CatalogTable table, SaveMode mode, LogicalPlan query) {
    return Optional.of(table)
        .filter(CatalogTables::isLockstep)
        .map(stated ->
            Commands.action(
                "save as " + stated.identifier(),
                List.of(query),
                spark -> new CatalogWrite(spark, stated, mode).save(query)));
  }

  private Optional<LogicalPlan> alteration(LogicalPlan plan) {
    if (plan instanceof TruncateTableCommand truncate) {
      // Spark refuses to truncate an external table.
      return table(truncate.tableName())
          .filter(entry -> entry.tableType().equals(CatalogTableType.MANAGED()))
          .map(entry -> Alterations.remove(entry, List.of(clause(truncate.partitionSpec())), true));
    } else if (plan instanceof AlterTableDropPartitionCommand drop) {
      List<PartitionClause> clauses =
          Scala.list(drop.specs()).stream().map(spec -> clause(Option.apply(spec))).toList();
      return table(drop.tableName())
          .map(entry -> Alterations.remove(entry, clauses, drop.ifExists()));
    } else if (plan instanceof ShowPartitionsCommand show) {
      return table(show.tableName())
          .map(entry ->
              Alterations.showPartitions(entry, clause(show.spec()), Scala.list(show.output())));
    } else if (plan instanceof AlterTableAddColumnsCommand add) {
      return table(add.table())
          .map(entry -> Alterations.addColumns(entry, Scala.list(add.colsToAdd())));
    } else if (plan instanceof AlterTableChangeColumnCommand change) {
      refuse(change.tableName(), "To change a column, overwrite the table from a query over it.");
    } else if (plan instanceof AlterTableAddPartitionCommand add) {
      refuse(add.tableName(), "A partition appears when rows are inserted into it.");
    } else if (plan instanceof AlterTableRenamePartitionCommand rename) {
      refuse(rename.tableName(), "Insert the rows into the new partition and drop the old one.");
    } else if (plan instanceof RepairTableCommand repair) {
      refuse(
          repair.tableName(),
          "Its manifest lists its partitions. To check it, use lockstep_verify.");
    }
    return Optional.empty();
  }

  private void refuse(TableIdentifier name, String remedy) {
    if (table(name).isPresent()) {
      throw new TableException(
          "This statement does not apply to the lockstep table %s. %s"
              .formatted(name.unquotedString(), remedy));
    }
  }

  private Optional<CatalogTable> table(TableIdentifier name) {
    return CatalogTables.find(session, name);
  }

  private static PartitionClause clause(
      Option<scala.collection.immutable.Map<String, String>> spec) {
    return new PartitionClause(spec.isDefined() ? Scala.map(spec.get()) : Map.of());
  }
}
