package io.lockstep.spark.table.sql;

import io.lockstep.spark.shim.Changes41;
import io.lockstep.spark.shim.Scala;
import io.lockstep.spark.shim.TableCatalogs;
import io.lockstep.spark.table.format.Definition;
import io.lockstep.spark.table.read.Table;
import io.lockstep.spark.table.write.ColumnNames;
import io.lockstep.spark.table.write.WriteOptions;
import java.io.IOException;
import java.net.URI;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.apache.spark.sql.SparkSession;
import org.apache.spark.sql.catalyst.TableIdentifier;
import org.apache.spark.sql.catalyst.catalog.CatalogTable;
import org.apache.spark.sql.catalyst.catalog.CatalogUtils;
import org.apache.spark.sql.catalyst.catalog.SessionCatalog;
import org.apache.spark.sql.catalyst.util.CharVarcharUtils;
import org.apache.spark.sql.execution.datasources.DataSourceUtils;

/**
 * Entries of lockstep tables in the session catalog. The manifest is the truth: an entry repeats
 * its schema and layout for DESCRIBE, and for the first write to an empty folder.
 */
public final class CatalogTables {
  private static final String PROVIDER_CLASS = "io.lockstep.spark.table.LockstepSource";
  private static final List<String> LAYOUT =
      List.of(WriteOptions.KEY, WriteOptions.BUCKETS, WriteOptions.PARTITION_BY);

  private CatalogTables() {}

  public static boolean isLockstep(CatalogTable entry) {
    return Scala.optional(entry.provider())
        .filter(name -> name.equalsIgnoreCase(Table.FORMAT) || name.equals(PROVIDER_CLASS))
        .isPresent();
  }

  /** Empty also for a table of another format. */
  public static Optional<CatalogTable> find(SparkSession spark, TableIdentifier name) {
    return findAny(spark, name).filter(CatalogTables::isLockstep);
  }

  static Optional<CatalogTable> findAny(SparkSession spark, TableIdentifier name) {
    SessionCatalog catalog = spark.sessionState().catalog();
    return catalog.tableExists(name)
        ? Optional.of(TableCatalogs.entry(catalog, name))
        : Optional.empty();
  }

  static Map<String, String> options(CatalogTable entry, URI location) {
    Map<String, String> options = Table.ignoringCase(Scala.map(entry.storage().properties()));
    options.put("path", CatalogUtils.URIToString(location));
    return options;
  }

  static Table open(SparkSession spark, CatalogTable entry) throws IOException {
    return forInsert(Table.open(spark, options(entry, entry.location())));
  }

  /** Without the layout in a relation's options, which may be out of date, if there is a table. */
  public static Table forInsert(Table table) throws IOException {
    Map<String, String> options = Table.ignoringCase(table.options());
    if (!table.folder().isEmptyFolder()) {
      LAYOUT.forEach(options::remove);
    }
    return new Table(table.spark(), options, table.folder());
  }

  static CatalogTable describing(
      SparkSession spark, CatalogTable entry, URI location, Definition definition) {
    Map<String, String> options = Table.ignoringCase(Scala.map(entry.storage().properties()));
    options.remove(DataSourceUtils.PARTITIONING_COLUMNS_KEY());
    LAYOUT.forEach(options::remove);
    options.put(WriteOptions.KEY, ColumnNames.spell(definition.key()));
    options.put(WriteOptions.BUCKETS, Integer.toString(definition.buckets()));
    if (!definition.partitionBy().isEmpty()) {
      options.put(WriteOptions.PARTITION_BY, ColumnNames.spell(definition.partitionBy()));
    }
    return TableCatalogs.describing(
        TableCatalogs.storedAt(entry, location, options),
        CharVarcharUtils.getRawSchema(definition.schema(), spark.sessionState().conf()),
        definition.partitionBy(),
        Optional.empty());
  }

  /** Brings an entry into line with its table after a commit. */
  static void update(SparkSession spark, TableIdentifier name, Definition definition) {
    SessionCatalog catalog = spark.sessionState().catalog();
    CatalogTable entry = TableCatalogs.entry(catalog, name);
    CatalogTable updated = describing(spark, entry, entry.location(), definition);
    catalog.alterTable(updated);
    // Hive's metastore takes a schema only this way, and cannot change partition columns.
    if (!updated.schema().equals(entry.schema())
        && updated.partitionColumnNames().equals(entry.partitionColumnNames())) {
      Changes41.alterSchema(catalog, updated);
    }
    catalog.invalidateCachedTable(entry.identifier());
  }
}
