package io.lockstep.spark.scan.parquet;

import java.util.List;
import org.apache.parquet.hadoop.metadata.ColumnChunkMetaData;
import org.apache.parquet.internal.column.columnindex.OffsetIndex;
import org.apache.parquet.schema.PrimitiveType;
import org.apache.spark.sql.types.DataType;
import org.jspecify.annotations.Nullable;

/** A field that holds values, and its chunks in the row groups that are read. */
record FileColumn(DataType type, PrimitiveType parquetType, Place place, List<Chunk> chunks)
    implements FileField {
  /** Inside an array or a map, only the offset index says how many rows each page has. */
  record Chunk(ColumnChunkMetaData details, long rows, @Nullable OffsetIndex pages) {}
}
