package io.lockstep.spark.scan.parquet;

import static org.apache.parquet.schema.LogicalTypeAnnotation.dateType;
import static org.apache.parquet.schema.LogicalTypeAnnotation.decimalType;
import static org.apache.parquet.schema.LogicalTypeAnnotation.intType;
import static org.apache.parquet.schema.LogicalTypeAnnotation.stringType;
import static org.apache.parquet.schema.LogicalTypeAnnotation.timestampType;

import io.lockstep.spark.columns.Storage;
import java.util.Map;
import org.apache.parquet.hadoop.metadata.FileMetaData;
import org.apache.parquet.schema.LogicalTypeAnnotation;
import org.apache.parquet.schema.LogicalTypeAnnotation.TimeUnit;
import org.apache.parquet.schema.PrimitiveType;
import org.apache.spark.sql.execution.datasources.DataSourceUtils;
import org.apache.spark.sql.types.DataType;
import org.apache.spark.sql.types.DataTypes;
import org.apache.spark.sql.types.DecimalType;
import org.apache.spark.sql.types.StringType;

/** Decides which of a file's values are stored just as Spark holds them. */
final class StoredTypes {
  private static final String CORRECTED = "CORRECTED";
  private static final int WIDEST_DECIMAL_BYTES = 16;

  private final boolean modernDates;
  private final boolean modernInt96;

  StoredTypes(FileMetaData file, ParquetSettings settings) {
    Map<String, String> written = file.getKeyValueMetaData();
    modernDates =
        DataSourceUtils.datetimeRebaseSpec(written::get, settings.datetimeRebase())
            .mode()
            .toString()
            .equals(CORRECTED);
    modernInt96 =
        !settings.convertsInt96()
            && DataSourceUtils.int96RebaseSpec(written::get, settings.int96Rebase())
                .mode()
                .toString()
                .equals(CORRECTED);
  }

  boolean needsNoConversion(PrimitiveType stored, DataType type) {
    LogicalTypeAnnotation meaning = stored.getLogicalTypeAnnotation();
    if (type instanceof DecimalType decimal) {
      return decimalType(decimal.scale(), decimal.precision()).equals(meaning)
          && holdsDecimal(stored, Storage.of(type));
    }
    return switch (stored.getPrimitiveTypeName()) {
      case BOOLEAN -> type.equals(DataTypes.BooleanType);
      case FLOAT -> type.equals(DataTypes.FloatType);
      case DOUBLE -> type.equals(DataTypes.DoubleType);
      case INT32 ->
          (type.equals(DataTypes.IntegerType)
                  && (meaning == null || meaning.equals(intType(32, true))))
              || (type.equals(DataTypes.ShortType) && intType(16, true).equals(meaning))
              || (type.equals(DataTypes.ByteType) && intType(8, true).equals(meaning))
              || (type.equals(DataTypes.DateType) && dateType().equals(meaning) && modernDates);
      case INT64 ->
          (type.equals(DataTypes.LongType)
                  && (meaning == null || meaning.equals(intType(64, true))))
              || (type.equals(DataTypes.TimestampType)
                  && timestampType(true, TimeUnit.MICROS).equals(meaning)
                  && modernDates)
              || (type.equals(DataTypes.TimestampNTZType)
                  && timestampType(false, TimeUnit.MICROS).equals(meaning));
      case INT96 -> type.equals(DataTypes.TimestampType) && modernInt96;
      case BINARY ->
          (type instanceof StringType && stringType().equals(meaning))
              || (type.equals(DataTypes.BinaryType) && meaning == null);
      case FIXED_LEN_BYTE_ARRAY -> false;
    };
  }

  private static boolean holdsDecimal(PrimitiveType stored, Storage storage) {
    return switch (stored.getPrimitiveTypeName()) {
      case INT32, INT64 -> storage == Storage.DECIMAL;
      case FIXED_LEN_BYTE_ARRAY ->
          storage == Storage.WIDE_DECIMAL && stored.getTypeLength() <= WIDEST_DECIMAL_BYTES;
      default -> false;
    };
  }
}
