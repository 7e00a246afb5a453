package io.lockstep.spark.shim;

import java.net.URI;
import java.util.List;
import java.util.Map;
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
    return CaseClasses.copy(
        CatalogTable.class,
        table,
        Map.of(
            "schema",
            schema,
            "partitionColumnNames",
            Scala.seq(partitionBy),
            "bucketSpec",
            Option.empty(),
            "stats",
            Option.apply(statistics.orElse(null)),
            "tracksPartitionsInCatalog",
            false));
  }

  public static CatalogTable storedAt(
      CatalogTable table, URI location, Map<String, String> options) {
    CatalogStorageFormat storage =
        CaseClasses.copy(
            CatalogStorageFormat.class,
            table.storage(),
            Map.of("locationUri", Option.apply(location), "properties", Scala.map(options)));
    return CaseClasses.copy(CatalogTable.class, table, Map.of("storage", storage));
  }

  /** An entry that is in no catalog. */
  public static CatalogTable standIn(String provider, String name) {
    return CaseClasses.create(
        CatalogTable.class,
        Map.of(
            "identifier",
            new TableIdentifier(name, Option.apply(provider)),
            "tableType",
            CatalogTableType.EXTERNAL(),
            "storage",
            CatalogStorageFormat.empty(),
            "schema",
            new StructType(),
            "provider",
            Option.apply(provider),
            "createTime",
            0L));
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

  /** The relation that the session has kept from an earlier query of the table. */
  public static Optional<LogicalPlan> keptRelation(SessionCatalog catalog, TableIdentifier table) {
    TableIdentifier name = catalog.qualifyIdentifier(table);
    return Optional.ofNullable(
        catalog.getCachedTable(new QualifiedTableName(name.database().get(), name.table())));
  }
}
