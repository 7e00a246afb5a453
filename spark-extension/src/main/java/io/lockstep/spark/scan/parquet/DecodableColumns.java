package io.lockstep.spark.scan.parquet;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.ArrayList;
import java.util.EnumSet;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.apache.parquet.column.Encoding;
import org.apache.parquet.hadoop.ParquetFileReader;
import org.apache.parquet.hadoop.metadata.BlockMetaData;
import org.apache.parquet.hadoop.metadata.ColumnChunkMetaData;
import org.apache.parquet.internal.column.columnindex.OffsetIndex;
import org.apache.parquet.schema.GroupType;
import org.apache.parquet.schema.LogicalTypeAnnotation;
import org.apache.parquet.schema.MessageType;
import org.apache.parquet.schema.Type;
import org.apache.spark.sql.execution.datasources.parquet.ParquetUtils;
import org.apache.spark.sql.types.ArrayType;
import org.apache.spark.sql.types.DataType;
import org.apache.spark.sql.types.MapType;
import org.apache.spark.sql.types.StructField;
import org.apache.spark.sql.types.StructType;
import org.jspecify.annotations.Nullable;

/**
 * Decides which columns of a file can be decoded in bulk. Anything that needs a conversion or a
 * judgement (widening, old calendars, older forms of nesting, encryption, a missing or ambiguous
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

  /** A field of the file, with the names and the place that lead to it. */
  private record Stored(Type type, List<String> path, FileField.Place place) {
    Stored enter(Type field) {
      return new Stored(
          field,
          Stream.concat(path.stream(), Stream.of(field.getName())).toList(),
          place.of(field));
    }
  }

  private final ParquetFileReader reader;
  private final List<BlockMetaData> rowGroups;
  private final ParquetSettings settings;
  private final StoredTypes types;
  private final Stored root;
  private final Map<String, List<Type>> columns;
  private final Map<List<String>, Integer> chunkIndexes = new HashMap<>();

  DecodableColumns(
      ParquetFileReader reader, List<BlockMetaData> rowGroups, ParquetSettings settings) {
    MessageType schema = reader.getFileMetaData().getSchema();
    this.reader = reader;
    this.rowGroups = rowGroups;
    this.settings = settings;
    this.types = new StoredTypes(reader.getFileMetaData(), settings);
    this.root = new Stored(schema, List.of(), FileField.Place.ROOT);
    this.columns = byName(schema);
    List<String[]> leaves = schema.getPaths();
    for (int index = 0; index < leaves.size(); index++) {
      chunkIndexes.put(List.of(leaves.get(index)), index);
    }
  }

  Optional<FileField> find(StructField wanted) {
    return find(wanted, root, columns);
  }

  private Optional<FileField> find(
      StructField wanted, Stored struct, Map<String, List<Type>> fields) {
    List<Type> named = fields.getOrDefault(fold(wanted.name()), List.of());
    return named.size() != 1 || (settings.readsFieldIds() && ParquetUtils.hasFieldId(wanted))
        ? Optional.empty()
        : match(struct.enter(named.get(0)), wanted.dataType());
  }

  private Optional<FileField> match(Stored field, DataType type) {
    if (field.type.isRepetition(Type.Repetition.REPEATED)) {
      return Optional.empty();
    }
    if (field.type.isPrimitive()) {
      return types.needsNoConversion(field.type.asPrimitiveType(), type)
          ? column(field, type)
          : Optional.empty();
    }
    LogicalTypeAnnotation meaning = field.type.getLogicalTypeAnnotation();
    if (type instanceof StructType struct && meaning == null) {
      Map<String, List<Type>> fields = byName(field.type.asGroupType());
      return group(
          field, Stream.of(struct.fields()).map(part -> find(part, field, fields)).toList());
    }
    if (type instanceof ArrayType array && LogicalTypeAnnotation.listType().equals(meaning)) {
      return repeated(field, "list", List.of("element"), List.of(array.elementType()));
    }
    if (type instanceof MapType map && LogicalTypeAnnotation.mapType().equals(meaning)) {
      return repeated(
          field, "key_value", List.of("key", "value"), List.of(map.keyType(), map.valueType()));
    }
    return Optional.empty();
  }

  /** Only in the three levels, and with the names, that the specification gives. */
  private Optional<FileField> repeated(
      Stored field, String name, List<String> partNames, List<DataType> partTypes) {
    List<Type> inside = field.type.asGroupType().getFields();
    if (inside.size() != 1
        || !(inside.get(0) instanceof GroupType entry)
        || !entry.isRepetition(Type.Repetition.REPEATED)
        || !entry.getName().equals(name)
        || !entry.getFields().stream().map(Type::getName).toList().equals(partNames)) {
      return Optional.empty();
    }
    return group(
        field,
        IntStream.range(0, partTypes.size())
            .mapToObj(
                part -> match(field.enter(entry).enter(entry.getType(part)), partTypes.get(part)))
            .toList());
  }

  private static Optional<FileField> group(Stored field, List<Optional<FileField>> parts) {
    return parts.isEmpty() || parts.contains(Optional.empty())
        ? Optional.empty()
        : Optional.of(
            new FileField.Group(field.place, parts.stream().map(Optional::orElseThrow).toList()));
  }

  private Optional<FileField> column(Stored field, DataType type) {
    int index = chunkIndexes.getOrDefault(field.path, -1);
    List<FileColumn.Chunk> chunks = new ArrayList<>();
    for (BlockMetaData rowGroup : rowGroups) {
      ColumnChunkMetaData chunk = rowGroup.getColumns().get(index);
      if (chunk.isEncrypted()
          || !List.of(chunk.getPath().toArray()).equals(field.path)
          || !hasKnownEncodings(chunk, field.place)) {
        return Optional.empty();
      }
      OffsetIndex pages = field.place.depth() > 0 ? offsetIndex(chunk) : null;
      if (field.place.depth() > 0
          ? pages == null
          : chunk.getValueCount() != rowGroup.getRowCount()) {
        return Optional.empty();
      }
      chunks.add(new FileColumn.Chunk(chunk, rowGroup.getRowCount(), pages));
    }
    return Optional.of(new FileColumn(type, field.type.asPrimitiveType(), field.place, chunks));
  }

  private @Nullable OffsetIndex offsetIndex(ColumnChunkMetaData chunk) {
    try {
      return reader.readOffsetIndex(chunk);
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  /**
   * Writers list BIT_PACKED for the levels that a column lacks, so it proves nothing beside RLE.
   */
  @SuppressWarnings("deprecation")
  private static boolean hasKnownEncodings(ColumnChunkMetaData chunk, FileField.Place place) {
    Set<Encoding> used = chunk.getEncodings();
    return ENCODINGS.containsAll(used)
        && (place.defined() == 0
            || used.contains(Encoding.RLE)
            || !used.contains(Encoding.BIT_PACKED));
  }

  private Map<String, List<Type>> byName(GroupType group) {
    return group.getFields().stream()
        .collect(Collectors.groupingBy(field -> fold(field.getName())));
  }

  private String fold(String name) {
    return settings.caseSensitive() ? name : name.toLowerCase(Locale.ROOT);
  }
}
