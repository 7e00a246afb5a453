package io.lockstep.spark.shim;

import java.util.Optional;
import java.util.function.Predicate;
import org.apache.spark.sql.SaveMode;
import org.apache.spark.sql.catalyst.TableIdentifier;
import org.apache.spark.sql.catalyst.catalog.CatalogTable;
import org.apache.spark.sql.catalyst.catalog.SessionCatalog;
import org.apache.spark.sql.catalyst.plans.logical.LogicalPlan;
import org.apache.spark.sql.execution.command.SaveAsV1TableCommand;
import org.apache.spark.sql.execution.datasources.DataSourceUtils;
import org.apache.spark.sql.execution.datasources.parquet.ParquetFileFormat;
import org.apache.spark.sql.internal.SQLConf;
import org.apache.spark.sql.types.StructType;

/** The calls that Spark 4.1 changed, as they are from it on. */
public final class Changes41 {
  private Changes41() {}

  /** Whether Spark compares the output of a retried map task with the first attempt's. */
  public static boolean checksumsRows(SQLConf conf) {
    return conf.shuffleOrderIndependentChecksumEnabled()
        || conf.shuffleChecksumMismatchFullRetryEnabled();
  }

  public static Optional<TablePlans.SaveAsTable> saveAsTable(LogicalPlan plan) {
    return plan instanceof SaveAsV1TableCommand save
        ? Optional.of(new TablePlans.SaveAsTable(save.tableDesc(), save.mode(), save.query()))
        : Optional.empty();
  }

  /** Whether a lockstep table is being looked at by an overwriting saveAsTable of Spark's own. */
  public static boolean saveAsTableIsAboutToDrop(
      Optional<LogicalPlan> running, Predicate<TableIdentifier> isLockstep) {
    return running
        .flatMap(Changes41::saveAsTable)
        .filter(
            call -> call.mode() == SaveMode.Overwrite && isLockstep.test(call.table().identifier()))
        .isPresent();
  }

  public static void alterSchema(SessionCatalog catalog, CatalogTable table) {
    catalog.alterTableSchema(table.identifier(), table.schema());
  }

  public static void requireParquetTypes(StructType columns) {
    DataSourceUtils.verifySchema(new ParquetFileFormat(), columns, false);
  }
}
