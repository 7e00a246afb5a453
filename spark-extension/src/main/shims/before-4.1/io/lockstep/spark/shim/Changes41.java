package io.lockstep.spark.shim;

import java.util.List;
import java.util.Optional;
import java.util.function.Predicate;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.apache.spark.sql.SaveMode;
import org.apache.spark.sql.catalyst.TableIdentifier;
import org.apache.spark.sql.catalyst.catalog.CatalogTable;
import org.apache.spark.sql.catalyst.catalog.SessionCatalog;
import org.apache.spark.sql.catalyst.plans.logical.LogicalPlan;
import org.apache.spark.sql.execution.datasources.CreateTable;
import org.apache.spark.sql.execution.datasources.DataSourceUtils;
import org.apache.spark.sql.execution.datasources.parquet.ParquetFileFormat;
import org.apache.spark.sql.internal.SQLConf;
import org.apache.spark.sql.types.StructType;

/** The calls that Spark 4.1 changed, as they were before it. */
public final class Changes41 {
  private Changes41() {}

  /** Whether Spark compares the output of a retried map task with the first attempt's. */
  public static boolean checksumsRows(SQLConf conf) {
    return false;
  }

  public static Optional<TablePlans.SaveAsTable> saveAsTable(LogicalPlan plan) {
    // Only saveAsTable appends in this way. Its other modes arrive as CREATE TABLE AS SELECT.
    return plan instanceof CreateTable create
            && create.mode() == SaveMode.Append
            && create.query().exists(LogicalPlan::resolved)
        ? Optional.of(
            new TablePlans.SaveAsTable(create.tableDesc(), create.mode(), create.query().get()))
        : Optional.empty();
  }

  /** Whether a lockstep table is being looked at by an overwriting saveAsTable of Spark's own. */
  public static boolean saveAsTableIsAboutToDrop(
      Optional<LogicalPlan> running, Predicate<TableIdentifier> isLockstep) {
    // It is no command here. It looks the table up just before it drops it, and in no other case.
    List<StackWalker.StackFrame> calls = StackWalker.getInstance().walk(Stream::toList);
    return IntStream.range(1, calls.size())
        .anyMatch(i ->
            is(calls.get(i - 1), ".SparkSession", "table")
                && is(calls.get(i), ".DataFrameWriter", "saveAsTable"));
  }

  private static boolean is(StackWalker.StackFrame call, String classSuffix, String method) {
    return call.getClassName().endsWith(classSuffix) && call.getMethodName().equals(method);
  }

  public static void alterSchema(SessionCatalog catalog, CatalogTable table) {
    catalog
        .externalCatalog()
        .alterTableDataSchema(table.database(), table.identifier().table(), table.dataSchema());
  }

  public static void requireParquetTypes(StructType columns) {
    DataSourceUtils.verifySchema(new ParquetFileFormat(), columns);
  }
}
