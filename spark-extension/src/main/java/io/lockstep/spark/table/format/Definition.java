package io.lockstep.spark.table.format;

import java.io.Serializable;
import java.util.Arrays;
import java.util.List;
import org.apache.spark.sql.types.StructField;
import org.apache.spark.sql.types.StructType;

/**
 * What a table is, apart from its files.
 *
 * @param schema every column, with the partition columns last
 * @param key the columns that are hashed into buckets and sorted on, spelt as in the schema
 * @param compression the codec of a write that names none
 */
public record Definition(
    StructType schema, List<String> key, int buckets, List<String> partitionBy, String compression)
    implements Serializable {

  public StructType dataSchema() {
    return new StructType(Arrays.copyOf(schema.fields(), schema.size() - partitionBy.size()));
  }

  public StructType partitionSchema() {
    return new StructType(
        Arrays.copyOfRange(schema.fields(), schema.size() - partitionBy.size(), schema.size()));
  }

  public Definition withSchema(StructType columns) {
    return new Definition(columns, key, buckets, partitionBy, compression);
  }

  public Definition withBuckets(int count) {
    return new Definition(schema, key, count, partitionBy, compression);
  }

  /** Whether this is {@code older} with at most some columns added: their files can be mixed. */
  public boolean extendsOrEquals(Definition older) {
    return key.equals(older.key)
        && buckets == older.buckets
        && partitionBy.equals(older.partitionBy)
        && Arrays.stream(older.schema.fields()).allMatch(this::has);
  }

  private boolean has(StructField column) {
    return schema.getFieldIndex(column.name()).isDefined()
        && schema.apply(column.name()).dataType().equals(column.dataType());
  }
}
