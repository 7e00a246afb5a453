package io.lockstep.spark.scan.parquet;

import static org.apache.parquet.schema.LogicalTypeAnnotation.dateType;
import static org.apache.parquet.schema.LogicalTypeAnnotation.decimalType;
import static org.apache.parquet.schema.LogicalTypeAnnotation.intType;
import static org.apache.parquet.schema.LogicalTypeAnnotation.stringType;
import static org.apache.parquet.schema.LogicalTypeAnnotation.timestampType;

import io.lockstep.spark.columns.Storage;
import java.util.ArrayList;
import java.util.EnumSet;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import org.apache.parquet.column.ColumnDescriptor;
import org.apache.parquet.column.Encoding;
import org.apache.parquet.hadoop.metadata.BlockMetaData;
import org.apache.parquet.hadoop.metadata.ColumnChunkMetaData;
import org.apache.parquet.hadoop.metadata.FileMetaData;
import org.apache.parquet.schema.LogicalTypeAnnotation;
import org.apache.parquet.schema.LogicalTypeAnnotation.TimeUnit;
import org.apache.parquet.schema.PrimitiveType;
import org.apache.parquet.schema.Type;
import org.apache.spark.sql.execution.datasources.DataSourceUtils;
import org.apache.spark.sql.execution.datasources.parquet.ParquetUtils;
import org.apache.spark.sql.types.DataType;
import org.apache.spark.sql.types.DataTypes;
import org.apache.spark.sql.types.DecimalType;
import org.apache.spark.sql.types.StringType;
import org.apache.spark.sql.types.StructField;

/**
 * Decides which columns of a file are stored just as Spark holds them. Anything that needs a
 * conversion or a judgement (nesting, widening, old calendars, encryption, a missing or ambiguous
 * name) is left to Spark's reader.
 */
final class DecodableColumns {
  @SuppressWarnings("deprecation") // Spark still writes both.
  private static final Set<Encoding> ENCODINGS =
      EnumSet.of(
          Encoding.PLAIN,
          Encoding.PLAIN_DICTIONARY,
          Encoding.RLE_DICTIONARY,
          Encoding.RLE,
          Encoding.BIT_PACKED,
          Encoding.DELTA_BINARY_PACKED);

  private static final String CORRECTED = "CORRECTED";
  private static final int WIDEST_DECIMAL_BYTES = 16;

  private final ParquetSettings settings;
  private final List<BlockMetaData> rowGroups;
  private final Map<String, List<Type>> fields = new HashMap<>();
  private final Map<String, Integer> chunkIndexes = new HashMap<>();
  private final boolean modernDates;
  private final boolean modernInt96;

  DecodableColumns(FileMetaData file, List<BlockMetaData> rowGroups, ParquetSettings settings) {
    this.settings = settings;
    this.rowGroups = rowGroups;
    for (Type field : file.getSchema().getFields()) {
      fields.computeIfAbsent(fold(field.getName()), name -> new ArrayList<>()).add(field);
    }
    List<ColumnDescriptor> leaves = file.getSchema().getColumns();
    for (int index = 0; index < leaves.size(); index++) {
      chunkIndexes.put(leaves.get(index).getPath()[0], index);
    }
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

  Optional<FileColumn> find(StructField wanted) {
    List<Type> named = fields.getOrDefault(fold(wanted.name()), List.of());
    if (named.size() != 1 || (settings.readsFieldIds() && ParquetUtils.hasFieldId(wanted))) {
      return Optional.empty();
    }
    Type field = named.get(0);
    if (!field.isPrimitive()
        || field.isRepetition(Type.Repetition.REPEATED)
        || !needsNoConversion(field.asPrimitiveType(), wanted.dataType())) {
      return Optional.empty();
    }
    int index = chunkIndexes.getOrDefault(field.getName(), -1);
    List<ColumnChunkMetaData> chunks = new ArrayList<>();
    for (BlockMetaData rowGroup : rowGroups) {
      ColumnChunkMetaData chunk = rowGroup.getColumns().get(index);
      if (chunk.isEncrypted()
          || !chunk.getPath().toDotString().equals(field.getName())
          || chunk.getValueCount() != rowGroup.getRowCount()
          || !hasKnownEncodings(chunk, field)) {
        return Optional.empty();
      }
      chunks.add(chunk);
    }
    return Optional.of(new FileColumn(wanted.dataType(), field.asPrimitiveType(), chunks));
  }

  private static boolean hasKnownEncodings(ColumnChunkMetaData chunk, Type field) {
    Set<Encoding> used = chunk.getEncodings();
    return ENCODINGS.containsAll(used)
        && (field.isRepetition(Type.Repetition.REQUIRED) || hasRunLevels(used));
  }

  @SuppressWarnings("deprecation")
  private static boolean hasRunLevels(Set<Encoding> used) {
    return used.contains(Encoding.RLE) || !used.contains(Encoding.BIT_PACKED);
  }

  private String fold(String name) {
    return settings.caseSensitive() ? name : name.toLowerCase(Locale.ROOT);
  }

  private boolean needsNoConversion(PrimitiveType stored, DataType type) {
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
