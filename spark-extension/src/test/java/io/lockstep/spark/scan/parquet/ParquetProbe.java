package io.lockstep.spark.scan.parquet;

import java.io.IOException;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.List;
import org.apache.hadoop.conf.Configuration;
import org.apache.parquet.hadoop.ParquetFileReader;
import org.apache.parquet.hadoop.util.HadoopInputFile;
import org.apache.spark.sql.SparkSession;
import org.apache.spark.sql.execution.datasources.parquet.ParquetOptions;
import org.apache.spark.sql.internal.SQLConf;
import org.apache.spark.sql.types.StructField;

/** Lets a test know that it reaches the decoder, since Spark's reader would pass it too. */
public final class ParquetProbe {
  private ParquetProbe() {}

  /** The columns of the table {@code t} that the file leaves to Spark's reader. */
  public static List<String> undecodable(SparkSession spark, Path file) throws IOException {
    SQLConf conf = spark.sessionState().conf();
    ParquetSettings settings =
        ParquetSettings.of(conf, new ParquetOptions(conf.getAllConfs(), conf), List.of());
    try (ParquetFileReader reader =
        ParquetFileReader.open(
            HadoopInputFile.fromPath(
                new org.apache.hadoop.fs.Path(file.toUri()), new Configuration()))) {
      DecodableColumns columns = new DecodableColumns(reader, reader.getRowGroups(), settings);
      return Arrays.stream(spark.table("t").schema().fields())
          .filter(field -> columns.find(field).isEmpty())
          .map(StructField::name)
          .toList();
    }
  }
}
