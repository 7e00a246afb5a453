package io.lockstep.spark.table;

import io.lockstep.spark.shim.Changes40;
import io.lockstep.spark.shim.Changes41;
import io.lockstep.spark.shim.TableSessions;
import io.lockstep.spark.table.format.TableException;
import io.lockstep.spark.table.read.Table;
import io.lockstep.spark.table.sql.CatalogTables;
import java.util.Optional;
import org.apache.hadoop.fs.Path;
import org.apache.spark.sql.SQLContext;
import org.apache.spark.sql.SparkSession;
import org.apache.spark.sql.catalyst.plans.logical.LogicalPlan;
import org.apache.spark.sql.execution.command.CreateDataSourceTableAsSelectCommand;
import org.apache.spark.sql.execution.command.CreateDataSourceTableCommand;
import org.apache.spark.sql.sources.BaseRelation;
import org.apache.spark.sql.types.StructType;

/**
 * Stops Spark's own commands that would drop a table before they write, or lose its bucketBy. The
 * extension replaces them; without it, they are caught when they first touch the source.
 */
final class UnsafeRoutes {
  private UnsafeRoutes() {}

  /** Called when Spark looks at the table at that location. */
  static void refuse(SparkSession spark, Object location) {
    Optional<LogicalPlan> running = TableSessions.runningPlan(spark);
    if (Changes41.saveAsTableIsAboutToDrop(
        running, name -> CatalogTables.find(spark, name).isPresent())) {
      throw new TableException(
          "This saveAsTable would drop the lockstep table at %s before it writes, and lose it if the write failed. Use save(path), or DROP TABLE first. With spark.sql.extensions=%s, insertInto with mode(\"overwrite\") is safe, and from Spark 4.1 on so is saveAsTable with format(\"lockstep\")."
              .formatted(location, TableExtensions.PUBLIC_NAME));
    }
    running.ifPresent(UnsafeRoutes::refuseCreation);
  }

  /** A saveAsTable could later drop the table, and its folder, without touching the source. */
  static void refuseToBeKept(Table table) {
    if (!Changes40.consultsKeptRelations() && !TableExtensions.isIn(table.spark())) {
      throw new TableException(
          "On Spark 3.5, the catalog's entry for the lockstep table at %s needs spark.sql.extensions=%s. Without it, use load(path) and save(path)."
              .formatted(table.root(), TableExtensions.PUBLIC_NAME));
    }
  }

  private static void refuseCreation(LogicalPlan running) {
    if ((running instanceof CreateDataSourceTableAsSelectCommand select
            && CatalogTables.isLockstep(select.table()))
        || (running instanceof CreateDataSourceTableCommand create
            && create.table().schema().nonEmpty())) {
      throw new TableException(
          "saveAsTable and CREATE TABLE with columns or a query need spark.sql.extensions="
              + TableExtensions.PUBLIC_NAME
              + " for a lockstep table. Without it, use save(path), and then CREATE TABLE name USING"
              + " lockstep LOCATION 'path'.");
    }
  }

  /**
   * Spark's own CREATE TABLE is shown only the columns. If it saw partitions, it would keep an
   * empty list of them, and answer SHOW PARTITIONS and DROP PARTITION from that.
   */
  static BaseRelation forRegistration(BaseRelation relation, Table table) {
    if (!(TableSessions.runningPlan(table.spark()).orElse(null)
        instanceof CreateDataSourceTableCommand)) {
      return relation;
    }
    return new BaseRelation() {
      @Override
      public SQLContext sqlContext() {
        return relation.sqlContext();
      }

      @Override
      public StructType schema() {
        return relation.schema();
      }
    };
  }

  /** Spark's refusal of an INSERT prints the root paths, and nothing else of ours. */
  static Path secondRoot(Table table) {
    Path log = table.folder().log().folder();
    return TableExtensions.isIn(table.spark())
        ? log
        : new Path(log, "to insert, set spark.sql.extensions=" + TableExtensions.PUBLIC_NAME);
  }
}
