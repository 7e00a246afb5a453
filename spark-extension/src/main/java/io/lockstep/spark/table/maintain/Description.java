package io.lockstep.spark.table.maintain;

import static org.apache.spark.sql.types.DataTypes.DoubleType;
import static org.apache.spark.sql.types.DataTypes.IntegerType;
import static org.apache.spark.sql.types.DataTypes.LongType;
import static org.apache.spark.sql.types.DataTypes.StringType;

import io.lockstep.spark.table.format.DataFile;
import io.lockstep.spark.table.format.Definition;
import io.lockstep.spark.table.format.Manifest;
import io.lockstep.spark.table.read.Table;
import io.lockstep.spark.table.write.ColumnNames;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.RowFactory;
import org.apache.spark.sql.types.StructType;

/** A row for each bucket, from the manifest alone. Skew is its rows over the mean of all. */
public final class Description {
  public static final StructType COLUMNS =
      new StructType()
          .add("version", LongType)
          .add("key", StringType)
          .add("buckets", IntegerType)
          .add("partition_by", StringType)
          .add("bucket", IntegerType)
          .add("files", IntegerType)
          .add("rows", LongType)
          .add("bytes", LongType)
          .add("skew", DoubleType);

  private Description() {}

  public static List<Row> run(Table table) throws IOException {
    Manifest manifest = table.folder().current();
    Definition definition = manifest.definition();
    Map<Integer, List<DataFile>> buckets =
        manifest.files().stream().collect(Collectors.groupingBy(DataFile::bucket));
    double meanRows = (double) DataFile.rows(manifest.files()) / definition.buckets();
    List<Row> rows = new ArrayList<>();
    for (int bucket = 0; bucket < definition.buckets(); bucket++) {
      List<DataFile> files = buckets.getOrDefault(bucket, List.of());
      rows.add(
          RowFactory.create(
              manifest.version(),
              ColumnNames.spell(definition.key()),
              definition.buckets(),
              ColumnNames.spell(definition.partitionBy()),
              bucket,
              files.size(),
              DataFile.rows(files),
              DataFile.bytes(files),
              meanRows == 0 ? 1.0 : DataFile.rows(files) / meanRows));
    }
    return rows;
  }
}
