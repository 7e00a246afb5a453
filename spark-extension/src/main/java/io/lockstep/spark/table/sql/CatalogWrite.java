package io.lockstep.spark.table.sql;

import io.lockstep.spark.shim.Scala;
import io.lockstep.spark.shim.TableCatalogs;
import io.lockstep.spark.shim.TableErrors;
import io.lockstep.spark.shim.TablePlans;
import io.lockstep.spark.shim.TableSessions;
import io.lockstep.spark.table.format.Definition;
import io.lockstep.spark.table.format.Manifest;
import io.lockstep.spark.table.format.TableException;
import io.lockstep.spark.table.read.Table;
import io.lockstep.spark.table.write.ColumnNames;
import io.lockstep.spark.table.write.TableWriter;
import io.lockstep.spark.table.write.WriteOptions;
import java.io.IOException;
import java.net.URI;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.SaveMode;
import org.apache.spark.sql.SparkSession;
import org.apache.spark.sql.catalyst.TableIdentifier;
import org.apache.spark.sql.catalyst.catalog.BucketSpec;
import org.apache.spark.sql.catalyst.catalog.CatalogTable;
import org.apache.spark.sql.catalyst.catalog.CatalogTableType;
import org.apache.spark.sql.catalyst.catalog.SessionCatalog;
import org.apache.spark.sql.catalyst.plans.logical.LogicalPlan;
import org.apache.spark.sql.execution.datasources.DataSourceUtils;
import org.apache.spark.sql.types.StructType;

/**
 * CREATE TABLE, also AS SELECT, and saveAsTable. The commit comes first and the catalog follows,
 * where Spark's own commands would drop a table before they write.
 */
final class CatalogWrite {
  private final SparkSession spark;
  private final SessionCatalog catalog;
  private final CatalogTable stated;
  private final TableIdentifier name;
  private final SaveMode mode;
  private final Optional<CatalogTable> existing;

  CatalogWrite(SparkSession spark, CatalogTable stated, SaveMode mode) {
    this.spark = spark;
    this.stated = stated;
    this.mode = mode;
    catalog = spark.sessionState().catalog();
    name = catalog.qualifyIdentifier(stated.identifier());
    existing = CatalogTables.findAny(spark, name);
    if (existing.isPresent() && mode == SaveMode.ErrorIfExists) {
      throw TableErrors.tableExists(name);
    }
  }

  /** Makes an empty table, or gives a name to the table at the location. */
  void declare() throws IOException {
    if (existing.isPresent()) {
      return;
    }
    URI location = newLocation();
    Table table = open(location, Map.of());
    Optional<Manifest> found = isManaged(stated) ? Optional.empty() : table.folder().log().latest();
    StructType columns =
        stated.schema().isEmpty()
            ? table.folder().current().definition().schema()
            : stated.schema();
    TableWriter writer = new TableWriter(table, dataFrame(TablePlans.noRows(columns)));
    if (found.isPresent()) {
      writer.fitted();
      register(location, found.get().definition());
    } else {
      register(location, writer.save(SaveMode.ErrorIfExists).definition());
    }
  }

  void save(LogicalPlan query) throws IOException {
    if (existing.isEmpty()) {
      URI location = newLocation();
      // Dropping a managed table deletes its folder, so it adopts none.
      boolean adopts =
          !isManaged(stated) && (mode == SaveMode.Append || mode == SaveMode.Overwrite);
      TableWriter writer = new TableWriter(open(location, Map.of()), dataFrame(query));
      register(location, writer.save(adopts ? mode : SaveMode.ErrorIfExists).definition());
    } else if (mode != SaveMode.Ignore) {
      saveInto(existing.get(), query);
    }
  }

  private void saveInto(CatalogTable entry, LogicalPlan query) throws IOException {
    if (!CatalogTables.isLockstep(entry)) {
      throw new TableException(
          "%s is not a lockstep table, and cannot become one without a moment in which its rows would be lost. Save under a new name, then DROP TABLE and ALTER TABLE ... RENAME TO."
              .formatted(name.unquotedString()));
    }
    Table stored = CatalogTables.open(spark, entry);
    if (!isManaged(stated) && !open(newLocation(), Map.of()).root().equals(stored.root())) {
      throw new TableException(
          "%s is at %s, not at %s. Leave the option 'path' out, or use another name."
              .formatted(name.unquotedString(), stored.root(), newLocation()));
    }
    Map<String, String> inherited = Table.ignoringCase(stored.options());
    if (mode == SaveMode.Overwrite && isManaged(entry)) {
      // As with Spark's own managed tables, the session's setting does not apply.
      inherited.putIfAbsent(WriteOptions.OVERWRITE_MODE, "static");
    }
    Table table = open(entry.location(), inherited);
    Optional<Manifest> current = table.folder().log().latest();
    LogicalPlan rows = query;
    if (mode == SaveMode.Append && current.isPresent() && !WriteOptions.of(table).mergeSchema()) {
      StructType columns = current.get().definition().schema();
      rows = TablePlans.assignByName(name.unquotedString(), columns, query, table.conf());
    }
    CatalogTables.update(
        spark, name, new TableWriter(table, dataFrame(rows)).save(mode).definition());
  }

  private void register(URI location, Definition definition) {
    TableCatalogs.create(catalog, CatalogTables.describing(spark, stated, location, definition));
    catalog.invalidateCachedTable(name);
  }

  private URI newLocation() {
    TableCatalogs.requireValidName(catalog, name);
    return isManaged(stated)
        ? catalog.defaultTablePath(name)
        : catalog.makeQualifiedTablePath(stated.location(), name.database().get());
  }

  /** The table, with the statement's clauses turned into options. */
  private Table open(URI location, Map<String, String> inherited) throws IOException {
    if (stated.properties().contains("clusteringColumns")) {
      throw WriteOptions.noClusterBy();
    }
    Map<String, String> own = CatalogTables.options(stated, location);
    Map<String, String> properties = Table.ignoringCase(Scala.map(stated.properties()));
    Stream.of(WriteOptions.KEY, WriteOptions.BUCKETS)
        .filter(properties::containsKey)
        .forEach(option -> own.putIfAbsent(option, properties.get(option)));
    if (stated.partitionColumnNames().nonEmpty()) {
      own.put(
          DataSourceUtils.PARTITIONING_COLUMNS_KEY(),
          DataSourceUtils.encodePartitioningColumns(stated.partitionColumnNames()));
    }
    if (stated.bucketSpec().isDefined()) {
      addBucketSpec(own, stated.bucketSpec().get(), Table.open(spark, own));
    }
    inherited.forEach(own::putIfAbsent);
    return Table.open(spark, own);
  }

  private static void addBucketSpec(Map<String, String> options, BucketSpec spec, Table table) {
    WriteOptions given = WriteOptions.of(table);
    List<String> key = Scala.list(spec.bucketColumnNames());
    List<String> order = Scala.list(spec.sortColumnNames());
    if (!ColumnNames.same(
        order, key.subList(0, Math.min(order.size(), key.size())), table.conf())) {
      throw new TableException(
          "A lockstep table is sorted on its bucket columns (%s), so it cannot be sorted by (%s). Leave sortBy or SORTED BY out."
              .formatted(ColumnNames.spell(key), ColumnNames.spell(order)));
    }
    if (!ColumnNames.same(given.key().orElse(key), key, table.conf())
        || given.buckets().orElse(spec.numBuckets()) != spec.numBuckets()) {
      throw new TableException(
          "bucketBy or CLUSTERED BY (%s) INTO %s BUCKETS contradicts the options 'key' and 'buckets'. Give one or the other."
              .formatted(ColumnNames.spell(key), spec.numBuckets()));
    }
    options.put(WriteOptions.KEY, ColumnNames.spell(key));
    options.put(WriteOptions.BUCKETS, Integer.toString(spec.numBuckets()));
  }

  private static boolean isManaged(CatalogTable table) {
    return table.tableType().equals(CatalogTableType.MANAGED());
  }

  private Dataset<Row> dataFrame(LogicalPlan plan) {
    return TableSessions.dataFrame(spark, plan);
  }
}
