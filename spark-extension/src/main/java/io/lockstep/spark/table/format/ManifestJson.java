package io.lockstep.spark.table.format;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.annotation.JsonSetter;
import com.fasterxml.jackson.annotation.Nulls;
import com.fasterxml.jackson.databind.DeserializationFeature;
import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import com.fasterxml.jackson.databind.json.JsonMapper;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.util.Arrays;
import java.util.HashSet;
import java.util.List;
import java.util.Locale;
import java.util.Set;
import java.util.zip.CRC32;
import org.apache.hadoop.fs.Path;
import org.apache.spark.sql.catalyst.InternalRow;
import org.apache.spark.sql.types.DataType;
import org.apache.spark.sql.types.StructType;
import org.jspecify.annotations.Nullable;

/** A manifest's bytes. What is decoded has been checked, and can be trusted from then on. */
final class ManifestJson {
  static final int FORMAT_VERSION = 1;

  private static final int TRAILER_LENGTH = trailer(new byte[0], 0).length;
  private static final ObjectMapper JSON =
      JsonMapper.builder()
          .disable(DeserializationFeature.FAIL_ON_UNKNOWN_PROPERTIES)
          .enable(
              DeserializationFeature.FAIL_ON_MISSING_CREATOR_PROPERTIES,
              DeserializationFeature.FAIL_ON_NULL_CREATOR_PROPERTIES,
              DeserializationFeature.FAIL_ON_NULL_FOR_PRIMITIVES,
              DeserializationFeature.FAIL_ON_TRAILING_TOKENS)
          .build();

  /** The one field that every format version has. */
  record Header(long formatVersion) {}

  record Document(
      int formatVersion,
      String tableId,
      long version,
      String commitId,
      long sweptBefore,
      List<String> key,
      int buckets,
      List<String> partitionBy,
      String compression,
      JsonNode schema,
      @JsonSetter(contentNulls = Nulls.FAIL) List<DataFile> files) {}

  private ManifestJson() {}

  static byte[] encode(Manifest manifest) throws IOException {
    Definition definition = manifest.definition();
    byte[] json =
        JSON.writeValueAsBytes(
            new Document(
                FORMAT_VERSION,
                manifest.tableId(),
                manifest.version(),
                manifest.commitId(),
                manifest.sweptBefore(),
                definition.key(),
                definition.buckets(),
                definition.partitionBy(),
                definition.compression(),
                JSON.readTree(definition.schema().json()),
                manifest.files()));
    int beforeClosingBrace = json.length - 1;
    ByteArrayOutputStream bytes = new ByteArrayOutputStream(beforeClosingBrace + TRAILER_LENGTH);
    bytes.write(json, 0, beforeClosingBrace);
    bytes.write(trailer(json, beforeClosingBrace));
    return bytes.toByteArray();
  }

  /** The object's last member: the checksum of all that precedes it. */
  private static byte[] trailer(byte[] body, int length) {
    CRC32 checksum = new CRC32();
    checksum.update(body, 0, length);
    return String.format(Locale.ROOT, ",\"crc32\":\"%08x\"}\n", checksum.getValue())
        .getBytes(UTF_8);
  }

  static Manifest decode(byte[] bytes, Path file, long version) {
    try {
      requireKnownFormat(bytes, file);
      Document document = JSON.readValue(bytes, Document.class);
      require(document.version() == version, "it calls itself version " + document.version());
      Definition definition = definition(document);
      checkFiles(document.files(), definition);
      int body = bytes.length - TRAILER_LENGTH;
      require(
          Arrays.equals(trailer(bytes, body), Arrays.copyOfRange(bytes, body, bytes.length)),
          "its checksum does not match");
      return new Manifest(
          document.tableId(),
          version,
          document.commitId(),
          document.sweptBefore(),
          definition,
          document.files());
    } catch (TableException newerFormat) {
      throw newerFormat;
    } catch (Exception e) {
      throw new TableException(
          "The manifest "
              + file
              + " is corrupt: "
              + e.getMessage()
              + ". Restore it from a copy, or go back to the version before by deleting it and the"
              + " file 'latest' beside it.",
          e);
    }
  }

  private static void requireKnownFormat(byte[] bytes, Path file) throws IOException {
    long format = JSON.readValue(bytes, Header.class).formatVersion();
    require(format >= 1, "its format version is " + format);
    if (format > FORMAT_VERSION) {
      throw new TableException(
          "The manifest %s has format version %s, which is newer than the version %s that this Lockstep reads. Upgrade Lockstep."
              .formatted(file, format, FORMAT_VERSION));
    }
  }

  private static Definition definition(Document document) {
    StructType schema = (StructType) DataType.fromJson(document.schema().toString());
    List<String> names = List.of(schema.fieldNames());
    int dataColumns = names.size() - document.partitionBy().size();
    require(
        dataColumns > 0 && names.subList(dataColumns, names.size()).equals(document.partitionBy()),
        "its partition columns are not the last of its schema");
    require(
        !document.key().isEmpty() && names.subList(0, dataColumns).containsAll(document.key()),
        "its key is not among its columns");
    require(document.buckets() >= 1, "its bucket count is " + document.buckets());
    return new Definition(
        schema, document.key(), document.buckets(), document.partitionBy(), document.compression());
  }

  private static void checkFiles(List<DataFile> files, Definition definition) {
    StructType partitionSchema = definition.partitionSchema();
    Set<String> paths = new HashSet<>();
    Set<List<@Nullable String>> partitions = new HashSet<>();
    for (DataFile file : files) {
      require(
          WriteId.isPathOfBucket(file.path(), file.bucket()),
          file,
          "is not a data file of its bucket inside the table's folder");
      require(file.bucket() < definition.buckets(), file, "is beyond the last bucket");
      require(file.rows() >= 0 && file.bytes() > 0, file, "has an impossible size");
      require(paths.add(file.path()), file, "is listed twice");
      require(file.partition().size() == partitionSchema.size(), file, "has a bad partition");
      if (partitions.add(file.partition())) {
        InternalRow values = PartitionValues.decode(file.partition(), partitionSchema);
        require(
            PartitionValues.encode(values, partitionSchema).equals(file.partition()),
            file,
            "has a misspelt partition value");
      }
    }
  }

  private static void require(boolean holds, DataFile file, String fault) {
    if (!holds) {
      throw new IllegalArgumentException("'" + file.path() + "' " + fault);
    }
  }

  private static void require(boolean holds, String fault) {
    if (!holds) {
      throw new IllegalArgumentException(fault);
    }
  }
}
