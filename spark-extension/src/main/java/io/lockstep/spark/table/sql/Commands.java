package io.lockstep.spark.table.sql;

import io.lockstep.spark.shim.TableCommand;
import io.lockstep.spark.table.format.Io;
import java.io.IOException;
import java.util.List;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.SparkSession;
import org.apache.spark.sql.catalyst.expressions.Attribute;
import org.apache.spark.sql.catalyst.plans.logical.LogicalPlan;

/** Makes plan nodes of statements that do file system work. */
final class Commands {
  interface Action {
    void run(SparkSession spark) throws IOException;
  }

  interface Report {
    List<Row> run(SparkSession spark) throws IOException;
  }

  private Commands() {}

  static LogicalPlan action(String description, List<LogicalPlan> queries, Action action) {
    Report silent =
        spark -> {
          action.run(spark);
          return List.of();
        };
    return command(description, List.of(), queries, silent);
  }

  static LogicalPlan report(String description, List<? extends Attribute> output, Report report) {
    return command(description, output, List.of(), report);
  }

  private static LogicalPlan command(
      String description,
      List<? extends Attribute> output,
      List<LogicalPlan> queries,
      Report work) {
    return new TableCommand(
        description, output, queries, spark -> Io.unchecked(() -> work.run(spark)));
  }
}
