package io.lockstep.spark.table.write;

import io.lockstep.spark.shim.Changes40;
import io.lockstep.spark.shim.Changes41;
import io.lockstep.spark.shim.Changes43;
import io.lockstep.spark.shim.Scala;
import io.lockstep.spark.table.format.Definition;
import io.lockstep.spark.table.format.TableException;
import io.lockstep.spark.table.read.Table;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.function.IntSupplier;
import org.apache.spark.sql.catalyst.expressions.RowOrdering;
import org.apache.spark.sql.catalyst.types.DataTypeUtils;
import org.apache.spark.sql.catalyst.util.CharVarcharUtils;
import org.apache.spark.sql.catalyst.util.ResolveDefaultColumns;
import org.apache.spark.sql.execution.datasources.PartitioningUtils;
import org.apache.spark.sql.internal.SQLConf;
import org.apache.spark.sql.types.DataType;
import org.apache.spark.sql.types.Metadata;
import org.apache.spark.sql.types.MetadataBuilder;
import org.apache.spark.sql.types.NullType;
import org.apache.spark.sql.types.StructField;
import org.apache.spark.sql.types.StructType;
import org.apache.spark.sql.util.SchemaUtils;

/** Works out what a table will be after a write, and refuses a write that does not fit. */
final class Definitions {
  private static final String DEFAULT_CODEC = "snappy";

  private final Table table;
  private final SQLConf conf;
  private final WriteOptions stated;
  private final StructType given;

  Definitions(Table table, WriteOptions stated, StructType columns) {
    this.table = table;
    this.conf = table.conf();
    this.stated = stated;
    this.given = storable(columns);
  }

  /**
   * For a new table, or one that is replaced whole. A write that states no key keeps the old
   * table's layout where it is silent, and one that states the same key keeps the bucket count.
   */
  Definition anew(Optional<Definition> old, IntSupplier bucketsBySize) {
    List<String> key =
        resolve(
            "key",
            stated
                .key()
                .or(() -> old.map(Definition::key))
                .orElseThrow(() ->
                    new TableException(
                        "The new lockstep table at "
                            + table.root()
                            + " needs the option 'key': the columns that it will be joined on,"
                            + " as in .option(\"key\", \"shop,day\") or OPTIONS (key 'shop,day').")));
    List<String> partitionBy =
        resolve(
            "partition",
            stated
                .partitionBy()
                .or(() -> old.filter(any -> stated.key().isEmpty()).map(Definition::partitionBy))
                .orElse(List.of()));
    checkLayout(key, partitionBy);
    int buckets =
        stated
            .buckets()
            .or(() ->
                old.filter(known -> ColumnNames.same(known.key(), key, conf))
                    .map(Definition::buckets))
            .orElseGet(bucketsBySize::getAsInt);
    List<StructField> columns = new ArrayList<>(List.of(given.fields()));
    columns.removeIf(column -> partitionBy.contains(column.name()));
    partitionBy.forEach(name -> columns.add(given.apply(name)));
    String codec =
        stated.compression().or(() -> old.map(Definition::compression)).orElse(DEFAULT_CODEC);
    return new Definition(struct(columns), key, buckets, partitionBy, codec);
  }

  /** For rows that will lie beside the table's present ones. */
  Definition within(Definition old) {
    requireSameLayout(old);
    List<String> oldNames = List.of(old.schema().fieldNames());
    List<StructField> columns = new ArrayList<>(List.of(old.dataSchema().fields()));
    for (StructField column : given.fields()) {
      Optional<String> known = ColumnNames.find(column.name(), oldNames, conf);
      if (known.isPresent()) {
        requireSameType(column, old.schema().apply(known.get()).dataType());
      } else {
        requireMerge("has no column '" + column.name() + "'", "add it");
        columns.add(column);
      }
    }
    resolve("key", old.key());
    resolve("partition", old.partitionBy());
    for (String name : oldNames) {
      if (ColumnNames.find(name, List.of(given.fieldNames()), conf).isEmpty()) {
        requireMerge("has the column '" + name + "', which the data lacks", "fill it with NULL");
      }
    }
    columns.addAll(List.of(old.partitionSchema().fields()));
    return old.withSchema(struct(columns));
  }

  private void requireSameLayout(Definition old) {
    requireSame("key", stated.key(), old.key());
    requireSame("partition columns", stated.partitionBy(), old.partitionBy());
    if (stated.buckets().orElse(old.buckets()) != old.buckets()) {
      throw mismatch(
          "has %s buckets, not %s".formatted(old.buckets(), stated.buckets().get()),
          "Leave the option 'buckets' out, or change the count with lockstep_compact.");
    }
  }

  private void requireSame(String what, Optional<List<String>> names, List<String> old) {
    if (!ColumnNames.same(names.orElse(old), old, conf)) {
      throw mismatch(
          "has the %s (%s), not (%s)"
              .formatted(what, ColumnNames.spell(old), ColumnNames.spell(names.get())),
          "Leave that out to use the table's layout, or overwrite the whole table to change it.");
    }
  }

  private void requireSameType(StructField column, DataType old) {
    if (!(column.dataType() instanceof NullType)
        && !DataTypeUtils.sameType(column.dataType(), old)) {
      throw mismatch(
          "has the column '%s' as %s, not %s"
              .formatted(column.name(), old.sql(), column.dataType().sql()),
          "Cast the column, or overwrite the whole table to change its schema.");
    }
  }

  private void requireMerge(String difference, String effect) {
    if (!stated.mergeSchema()) {
      throw mismatch(
          difference, "Match the table's schema, or set the option mergeSchema to " + effect + ".");
    }
  }

  private TableException mismatch(String difference, String remedy) {
    return new TableException(
        "The lockstep table at " + table.root() + " " + difference + ". " + remedy);
  }

  /** The names as the data spells them. */
  private List<String> resolve(String role, List<String> names) {
    List<String> available = List.of(given.fieldNames());
    List<String> resolved = new ArrayList<>();
    for (String name : names) {
      String column =
          ColumnNames.find(name, available, conf)
              .orElseThrow(() ->
                  new TableException(
                      "The %s column '%s' is not in the data. Choose from its top-level columns: %s."
                          .formatted(role, name, ColumnNames.spell(available))));
      if (resolved.contains(column)) {
        throw new TableException("The %s column '%s' is named twice.".formatted(role, name));
      }
      resolved.add(column);
    }
    return List.copyOf(resolved);
  }

  private void checkLayout(List<String> key, List<String> partitionBy) {
    for (String name : key) {
      DataType type = given.apply(name).dataType();
      if (!RowOrdering.isOrderable(type)) {
        throw new TableException(
            "The key column '%s' is %s, which Spark cannot hash and sort. Choose another key."
                .formatted(name, type.sql()));
      }
      if (partitionBy.contains(name)) {
        throw new TableException(
            "'%s' cannot be both a key column and a partition column. Take it out of one."
                .formatted(name));
      }
    }
    PartitioningUtils.validatePartitionColumn(
        given, Scala.seq(partitionBy), conf.caseSensitiveAnalysis());
  }

  /** The columns as a table holds them: nullable, and without what ties them to their source. */
  private StructType storable(StructType columns) {
    SchemaUtils.checkSchemaColumnNameDuplication(columns, conf.caseSensitiveAnalysis());
    StructType plain =
        CharVarcharUtils.replaceCharVarcharWithStringInSchema(
            Changes43.withoutInternalMetadata(columns.asNullable()));
    Changes41.requireParquetTypes(plain);
    Changes40.requireColumns(Table.FORMAT, plain, conf);
    List<StructField> fields = new ArrayList<>();
    for (StructField field : plain.fields()) {
      Metadata metadata =
          new MetadataBuilder()
              .withMetadata(field.metadata())
              .remove(ResolveDefaultColumns.CURRENT_DEFAULT_COLUMN_METADATA_KEY())
              .remove(ResolveDefaultColumns.EXISTS_DEFAULT_COLUMN_METADATA_KEY())
              .build();
      fields.add(new StructField(field.name(), field.dataType(), true, metadata));
    }
    return struct(fields);
  }

  private static StructType struct(List<StructField> columns) {
    return new StructType(columns.toArray(StructField[]::new));
  }
}
