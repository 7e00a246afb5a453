package io.lockstep.spark.scan.parquet;

import java.util.List;
import org.apache.parquet.hadoop.metadata.ColumnChunkMetaData;
import org.apache.parquet.schema.PrimitiveType;
import org.apache.parquet.schema.Type;
import org.apache.spark.sql.types.DataType;

/** A column that can be decoded in bulk, and its chunks in the row groups that are read. */
record FileColumn(DataType type, PrimitiveType parquetType, List<ColumnChunkMetaData> chunks) {
  boolean isOptional() {
    return parquetType.isRepetition(Type.Repetition.OPTIONAL);
  }
}
