package io.lockstep.spark.table.sql;

import io.lockstep.spark.shim.TablePlans;
import io.lockstep.spark.table.format.DataFile;
import io.lockstep.spark.table.format.Definition;
import io.lockstep.spark.table.format.Manifest;
import io.lockstep.spark.table.format.PartitionValues;
import io.lockstep.spark.table.format.TableException;
import io.lockstep.spark.table.read.Table;
import io.lockstep.spark.table.write.PartitionClause;
import io.lockstep.spark.table.write.TableWriter;
import io.lockstep.spark.table.write.Transaction;
import io.lockstep.spark.table.write.WriteOptions;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.StringJoiner;
import org.apache.spark.sql.RowFactory;
import org.apache.spark.sql.SaveMode;
import org.apache.spark.sql.catalyst.InternalRow;
import org.apache.spark.sql.catalyst.catalog.CatalogTable;
import org.apache.spark.sql.catalyst.catalog.ExternalCatalogUtils;
import org.apache.spark.sql.catalyst.expressions.Attribute;
import org.apache.spark.sql.catalyst.expressions.BoundReference;
import org.apache.spark.sql.catalyst.expressions.Cast;
import org.apache.spark.sql.catalyst.plans.logical.LogicalPlan;
import org.apache.spark.sql.catalyst.util.ResolveDefaultColumns;
import org.apache.spark.sql.types.DataTypes;
import org.apache.spark.sql.types.StructField;
import org.apache.spark.sql.types.StructType;
import org.jspecify.annotations.Nullable;
import scala.Option;

/** Statements on a catalog table's partitions and columns, done through its manifest. */
final class Alterations {
  private Alterations() {}

  /** TRUNCATE TABLE and DROP PARTITION. */
  static LogicalPlan remove(CatalogTable entry, List<PartitionClause> clauses, boolean ifExists) {
    return Commands.action(
        "remove rows from " + entry.identifier(),
        List.of(),
        spark -> {
          Table table = CatalogTables.open(spark, entry);
          try (Transaction transaction = new Transaction(table, table.folder().current())) {
            transaction.commit(latest -> without(table, latest, clauses, ifExists));
          }
          spark.sessionState().catalog().invalidateCachedTable(entry.identifier());
        });
  }

  private static Manifest without(
      Table table, Manifest latest, List<PartitionClause> clauses, boolean ifExists) {
    List<DataFile> files = new ArrayList<>(latest.files());
    for (PartitionClause clause : clauses) {
      if (!files.removeIf(clause.files(latest.definition(), table.conf())) && !ifExists) {
        throw new TableException(
            "The lockstep table at %s has no partition %s. Add IF EXISTS to allow that."
                .formatted(table.root(), clause.values()));
      }
    }
    return latest.next(latest.definition(), files);
  }

  static LogicalPlan showPartitions(
      CatalogTable entry, PartitionClause clause, List<Attribute> output) {
    return Commands.report(
        "show partitions of " + entry.identifier(),
        output,
        spark -> {
          Table table = CatalogTables.open(spark, entry);
          Manifest manifest = table.folder().current();
          Definition definition = manifest.definition();
          if (definition.partitionBy().isEmpty()) {
            throw new TableException(entry.identifier().unquotedString() + " is not partitioned.");
          }
          String zone = table.conf().sessionLocalTimeZone();
          return manifest.files().stream()
              .filter(clause.files(definition, table.conf()))
              .map(DataFile::partition)
              .distinct()
              .map(values -> partitionName(values, definition.partitionSchema(), zone))
              .sorted()
              .map(RowFactory::create)
              .toList();
        });
  }

  private static String partitionName(
      List<@Nullable String> texts, StructType columns, String zone) {
    InternalRow values = PartitionValues.decode(texts, columns);
    StringJoiner name = new StringJoiner("/");
    for (int i = 0; i < columns.size(); i++) {
      BoundReference column = new BoundReference(i, columns.apply(i).dataType(), true);
      Object text = new Cast(column, DataTypes.StringType, Option.apply(zone)).eval(values);
      name.add(
          ExternalCatalogUtils.getPartitionPathString(
              columns.apply(i).name(), text == null ? null : text.toString()));
    }
    return name.toString();
  }

  /** An append of no rows that has the new columns. */
  static LogicalPlan addColumns(CatalogTable entry, List<StructField> added) {
    return Commands.action(
        "add columns to " + entry.identifier(),
        List.of(),
        spark -> {
          Table stored = CatalogTables.open(spark, entry);
          StructType columns = stored.folder().current().definition().schema();
          for (StructField column : added) {
            columns = columns.add(column);
          }
          ResolveDefaultColumns.validateTableProviderForDefaultValue(
              columns, entry.provider(), "ALTER TABLE ADD COLUMNS", true);
          Map<String, String> options = Table.ignoringCase(stored.options());
          options.put(WriteOptions.MERGE_SCHEMA, "true");
          TableWriter writer =
              new TableWriter(
                  Table.open(spark, options), stored.dataFrame(TablePlans.noRows(columns)));
          CatalogTables.update(
              spark, entry.identifier(), writer.save(SaveMode.Append).definition());
        });
  }
}
