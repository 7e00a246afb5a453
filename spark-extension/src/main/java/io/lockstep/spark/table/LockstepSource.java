package io.lockstep.spark.table;

import io.lockstep.spark.shim.Scala;
import io.lockstep.spark.shim.TablePlans;
import io.lockstep.spark.table.format.Io;
import io.lockstep.spark.table.format.Manifest;
import io.lockstep.spark.table.format.TableException;
import io.lockstep.spark.table.read.ManifestIndex;
import io.lockstep.spark.table.read.Table;
import io.lockstep.spark.table.write.ColumnNames;
import io.lockstep.spark.table.write.TableWriter;
import io.lockstep.spark.table.write.WriteOptions;
import java.io.IOException;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.SQLContext;
import org.apache.spark.sql.SaveMode;
import org.apache.spark.sql.catalyst.types.DataTypeUtils;
import org.apache.spark.sql.catalyst.util.CharVarcharUtils;
import org.apache.spark.sql.execution.datasources.parquet.ParquetFileFormat;
import org.apache.spark.sql.sources.BaseRelation;
import org.apache.spark.sql.sources.CreatableRelationProvider;
import org.apache.spark.sql.sources.DataSourceRegister;
import org.apache.spark.sql.sources.RelationProvider;
import org.apache.spark.sql.sources.SchemaRelationProvider;
import org.apache.spark.sql.types.DataType;
import org.apache.spark.sql.types.StructField;
import org.apache.spark.sql.types.StructType;
import scala.collection.immutable.Map;

/** {@code format("lockstep")}: Parquet files that are bucketed and sorted on a key, by path. */
public final class LockstepSource
    implements DataSourceRegister,
        RelationProvider,
        SchemaRelationProvider,
        CreatableRelationProvider {

  @Override
  public String shortName() {
    return Table.FORMAT;
  }

  /** Spark asks from 4.0 on. */
  @SuppressWarnings("MissingOverride")
  public boolean supportsDataType(DataType type) {
    return new ParquetFileFormat().supportDataType(type);
  }

  @Override
  public BaseRelation createRelation(SQLContext context, Map<String, String> options) {
    Table table = open(context, options);
    return UnsafeRoutes.forRegistration(
        relation(table, Io.unchecked(table.folder()::current)), table);
  }

  /** For a catalog table, whose entry holds its key, or a reader that gives a schema. */
  @Override
  public BaseRelation createRelation(
      SQLContext context, Map<String, String> options, StructType schema) {
    Table table = open(context, options);
    if (Table.ignoringCase(table.options()).containsKey(WriteOptions.KEY)) {
      UnsafeRoutes.refuseToBeKept(table);
      return relation(table, Io.unchecked(() -> currentOrDeclared(table, schema)));
    }
    Manifest manifest = Io.unchecked(table.folder()::current);
    return relation(table, manifest, selected(table, manifest, schema));
  }

  @Override
  public BaseRelation createRelation(
      SQLContext context, SaveMode mode, Map<String, String> options, Dataset<Row> rows) {
    Table table = open(context, options);
    Manifest written = Io.unchecked(() -> new TableWriter(table, rows).save(mode));
    if (!TableExtensions.isIn(table.spark())) {
      // Nothing else would tell a catalog table at this path of the new version.
      table.spark().sessionState().catalog().invalidateAllCachedTables();
    }
    return relation(table, written);
  }

  private static Table open(SQLContext context, Map<String, String> options) {
    UnsafeRoutes.refuse(
        context.sparkSession(), Table.ignoringCase(Scala.map(options)).getOrDefault("path", ""));
    if (Stream.of("versionAsOf", "timestampAsOf")
        .anyMatch(Table.ignoringCase(Scala.map(options))::containsKey)) {
      throw new TableException(
          "A lockstep table is read at its latest version. Remove versionAsOf and timestampAsOf.");
    }
    return Io.unchecked(() -> Table.open(context.sparkSession(), Scala.map(options)));
  }

  /** Spark's own CREATE TABLE LIKE and TRUNCATE TABLE leave an entry and an empty folder. */
  private static Manifest currentOrDeclared(Table table, StructType schema) throws IOException {
    Optional<Manifest> latest = table.folder().log().latest();
    if (latest.isPresent()) {
      return latest.get();
    }
    return table.folder().isEmptyFolder()
        ? Manifest.unborn(
            new TableWriter(table, table.dataFrame(TablePlans.noRows(schema))).fitted())
        : table.folder().current();
  }

  /** The data columns that a reader's schema picks. It cannot add a column or change a type. */
  private static StructType selected(Table table, Manifest manifest, StructType wanted) {
    StructType stored = manifest.definition().schema();
    StructType picked = new StructType();
    for (StructField column :
        CharVarcharUtils.replaceCharVarcharWithStringInSchema(wanted).fields()) {
      StructField match =
          ColumnNames.find(column.name(), List.of(stored.fieldNames()), table.conf())
              .map(stored::apply)
              .filter(known -> DataTypeUtils.sameType(known.dataType(), column.dataType()))
              .orElseThrow(() ->
                  new TableException(
                      "The lockstep table at %s has no column %s. Its columns are (%s). Read it without a schema, or drop and create its catalog entry."
                          .formatted(table.root(), column.toDDL(), stored.toDDL())));
      if (!manifest.definition().partitionBy().contains(match.name())) {
        picked = picked.add(match);
      }
    }
    return picked;
  }

  private static BaseRelation relation(Table table, Manifest manifest) {
    return relation(table, manifest, manifest.definition().dataSchema());
  }

  private static BaseRelation relation(Table table, Manifest manifest, StructType dataSchema) {
    ManifestIndex index =
        new ManifestIndex(table.folder(), manifest, UnsafeRoutes.secondRoot(table));
    return new LockstepRelation(table.relation(index), dataSchema);
  }
}
