package io.lockstep.spark.table.sql;

import io.lockstep.spark.shim.Scala;
import io.lockstep.spark.table.format.TableException;
import io.lockstep.spark.table.maintain.Compaction;
import io.lockstep.spark.table.maintain.Description;
import io.lockstep.spark.table.maintain.Vacuum;
import io.lockstep.spark.table.maintain.Verification;
import io.lockstep.spark.table.read.Table;
import io.lockstep.spark.table.write.WriteOptions;
import java.io.IOException;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Function;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.SparkSession;
import org.apache.spark.sql.SparkSessionExtensions;
import org.apache.spark.sql.catalyst.FunctionIdentifier;
import org.apache.spark.sql.catalyst.TableIdentifier;
import org.apache.spark.sql.catalyst.catalog.CatalogTable;
import org.apache.spark.sql.catalyst.expressions.Expression;
import org.apache.spark.sql.catalyst.expressions.ExpressionInfo;
import org.apache.spark.sql.catalyst.plans.logical.LogicalPlan;
import org.apache.spark.sql.catalyst.types.DataTypeUtils;
import org.apache.spark.sql.internal.SQLConf;
import org.apache.spark.sql.types.StructType;
import scala.Option;
import scala.Tuple3;

/** The table functions that maintain a table. Each is a command: it runs when it is issued. */
public final class MaintenanceFunctions {
  private static final String TABLE = "table";
  private static final Pattern NAME = Pattern.compile("(?:(?:spark_catalog\\.)?(\\w+)\\.)?(\\w+)");

  private interface Work {
    List<Row> on(Table table) throws IOException;
  }

  private record Signature(
      String name,
      List<String> parameters,
      String purpose,
      StructType output,
      Function<Arguments, Work> bind) {}

  private static final String COMPACT = "lockstep_compact";
  private static final List<Signature> FUNCTIONS =
      List.of(
          new Signature(
              "lockstep_describe",
              List.of(TABLE),
              "Gives the layout, and the files, rows and skew of each bucket.",
              Description.COLUMNS,
              arguments -> Description::run),
          new Signature(
              "lockstep_verify",
              List.of(TABLE),
              "Reads every file, and gives a row for each fault.",
              Verification.COLUMNS,
              arguments -> Verification::run),
          new Signature(
              COMPACT,
              List.of(TABLE, "buckets"),
              "Rewrites to one file for each bucket and partition, with a new bucket count if given.",
              Compaction.COLUMNS,
              MaintenanceFunctions::compact),
          new Signature(
              "lockstep_vacuum",
              List.of(TABLE, "older_than", "dry_run"),
              "Deletes files that the table has not used for 7 days, or for the given interval.",
              Vacuum.COLUMNS,
              MaintenanceFunctions::vacuum));

  private MaintenanceFunctions() {}

  private static Work compact(Arguments arguments) {
    Optional<Integer> buckets =
        arguments.text("buckets").map(count -> WriteOptions.bucketCount(count, SQLConf.get()));
    return table -> Compaction.run(table, buckets);
  }

  private static Work vacuum(Arguments arguments) {
    Duration age = arguments.age("older_than").orElse(Vacuum.DEFAULT_AGE);
    boolean dryRun = arguments.flag("dry_run");
    return table -> Vacuum.run(table.folder(), age, dryRun);
  }

  public static void inject(SparkSessionExtensions extensions) {
    for (Signature function : FUNCTIONS) {
      String usage = "_FUNC_(" + String.join(", ", function.parameters) + ") - " + function.purpose;
      ExpressionInfo info =
          new ExpressionInfo(
              MaintenanceFunctions.class.getName(),
              null,
              function.name,
              usage,
              "",
              "",
              "",
              "",
              "",
              "",
              "");
      extensions.injectTableFunction(
          new Tuple3<>(
              new FunctionIdentifier(function.name),
              info,
              given -> call(function, Scala.list(given))));
    }
  }

  private static LogicalPlan call(Signature function, List<Expression> given) {
    Arguments arguments = new Arguments(function.name, function.parameters, given);
    String target =
        arguments.text(TABLE).orElseThrow(() -> arguments.misuse("give a table's path or name"));
    Work work = function.bind.apply(arguments);
    return Commands.report(
        function.name + " " + target,
        Scala.list(DataTypeUtils.toAttributes(function.output)),
        spark -> {
          Optional<CatalogTable> entry = catalogEntry(spark, target);
          if (entry.isEmpty()) {
            return work.on(Table.open(spark, Map.of("path", target)));
          }
          Table table = CatalogTables.open(spark, entry.get());
          List<Row> report = work.on(table);
          if (function.name.equals(COMPACT)) {
            CatalogTables.update(
                spark, entry.get().identifier(), table.folder().current().definition());
          }
          return report;
        });
  }

  /** Empty if the text is a path: it is no table's name, or the catalog has no such table. */
  private static Optional<CatalogTable> catalogEntry(SparkSession spark, String text) {
    Matcher name = NAME.matcher(text.strip().replace("`", ""));
    if (!name.matches()) {
      return Optional.empty();
    }
    Optional<CatalogTable> entry =
        CatalogTables.findAny(
            spark, new TableIdentifier(name.group(2), Option.apply(name.group(1))));
    if (entry.isPresent() && !CatalogTables.isLockstep(entry.get())) {
      throw new TableException(
          text + " is not a lockstep table. For a folder of that name, write './" + text + "'.");
    }
    return entry;
  }
}
