package io.lockstep.spark.shim;

import java.util.List;
import java.util.Optional;
import org.apache.spark.sql.catalyst.QualifiedTableName;
import org.apache.spark.sql.catalyst.TableIdentifier;
import org.apache.spark.sql.catalyst.catalog.CatalogStatistics;
import org.apache.spark.sql.catalyst.catalog.CatalogStorageFormat;
import org.apache.spark.sql.catalyst.catalog.CatalogTable;
import org.apache.spark.sql.catalyst.catalog.CatalogTableType;
import org.apache.spark.sql.catalyst.catalog.SessionCatalog;
import org.apache.spark.sql.catalyst.plans.logical.LogicalPlan;
import org.apache.spark.sql.types.StructType;
import scala.Option;

/** The data source's calls on the session catalog, whose entries gain fields with each Spark. */
public final class TableCatalogs {
  private TableCatalogs() {}

  /** The entry with these columns and statistics, and no bucket spec or partitions of Spark's. */
  public static CatalogTable describing(
      CatalogTable table,
      StructType schema,
      List<String> partitionBy,
      Optional<CatalogStatistics> statistics) {
    return table.copy(
        table.identifier(),
        table.tableType(),
        table.storage(),
        schema,
        table.provider(),
        Scala.seq(partitionBy),
        Option.empty(),
        table.owner(),
        table.createTime(),
        table.lastAccessTime(),
        table.createVersion(),
        table.properties(),
        Option.apply(statistics.orElse(null)),
        table.viewText(),
        table.comment(),
        table.collation(),
        table.unsupportedFeatures(),
        false,
        table.schemaPreservesCase(),
        table.ignoredProperties(),
        table.viewOriginalText());
  }

  /** An entry that is in no catalog. */
  public static CatalogTable standIn(String provider, String name) {
    return new CatalogTable(
        new TableIdentifier(name, Option.apply(provider)),
        CatalogTableType.EXTERNAL(),
        CatalogStorageFormat.empty(),
        new StructType(),
        Option.apply(provider),
        Scala.seq(List.of()),
        Option.empty(),
        "",
        0,
        -1,
        "",
        Scala.map(java.util.Map.<String, String>of()),
        Option.empty(),
        Option.empty(),
        Option.empty(),
        Option.empty(),
        Scala.seq(List.of()),
        false,
        true,
        Scala.map(java.util.Map.<String, String>of()),
        Option.empty());
  }

  public static CatalogTable entry(SessionCatalog catalog, TableIdentifier table) {
    return TableErrors.unchecked(() -> catalog.getTableRawMetadata(table));
  }

  /** Fails now where {@link #create} would fail after the rows were written. */
  public static void requireValidName(SessionCatalog catalog, TableIdentifier table) {
    catalog.getDatabaseMetadata(table.database().get());
    if (!table.table().matches("\\w+")) {
      throw TableErrors.invalidName(table.table());
    }
  }

  /** For a table whose folder is already written. */
  public static void create(SessionCatalog catalog, CatalogTable table) {
    catalog.createTable(table, false, false);
  }

  public static void alterSchema(SessionCatalog catalog, TableIdentifier table, StructType schema) {
    catalog.alterTableSchema(table, schema);
  }

  /** The relation that the session has kept from an earlier query of the table. */
  public static Optional<LogicalPlan> keptRelation(SessionCatalog catalog, TableIdentifier table) {
    TableIdentifier name = catalog.qualifyIdentifier(table);
    return Optional.ofNullable(
        catalog.getCachedTable(new QualifiedTableName(name.database().get(), name.table())));
  }
}
