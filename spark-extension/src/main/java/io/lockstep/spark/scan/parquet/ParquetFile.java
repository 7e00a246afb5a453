package io.lockstep.spark.scan.parquet;

import io.lockstep.spark.columns.Batch;
import io.lockstep.spark.columns.Workspace;
import java.io.IOException;
import java.util.List;
import java.util.Optional;
import org.apache.hadoop.conf.Configuration;
import org.apache.parquet.ParquetReadOptions;
import org.apache.parquet.hadoop.ParquetFileReader;
import org.apache.parquet.hadoop.util.HadoopCodecs;
import org.apache.spark.sql.types.StructField;

/** A file's footer and indexes, from which readers of one split's columns are made. */
public final class ParquetFile implements AutoCloseable {
  /** Off the local disk, each read may be a request of its own, and pays to be larger. */
  private static final int REMOTE_READ_AHEAD = 1 << 20;

  private static final int LOCAL_READ_AHEAD = 8 << 10;

  private final Configuration conf;
  private final ParquetSettings settings;
  private final Workspace workspace;
  private final ParquetReadOptions options;
  private final OpenFile file;
  private final ParquetFileReader reader;

  ParquetFile(
      OpenFile file,
      ParquetReadOptions options,
      Configuration conf,
      ParquetSettings settings,
      Workspace workspace)
      throws IOException {
    this.conf = conf;
    this.settings = settings;
    this.workspace = workspace;
    this.options = options;
    this.file = file;
    this.reader = new ParquetFileReader(file, options);
  }

  /** A reader of one column, with no filter, unless that column needs Spark's reader. */
  public Optional<DecodedFile> decodeWhole(StructField field) {
    RowSelection rows = RowSelection.all(reader);
    Optional<List<FileField>> columns = columns(List.of(field), rows);
    return columns.isEmpty()
        ? Optional.empty()
        : Optional.of(open(columns.get(), rows, new Batch(List.of())));
  }

  /**
   * A reader of the rows that the pushed filters leave, unless a column needs Spark's reader.
   *
   * @param keyOrdinal the column that the file claims to be sorted by, or -1
   * @param constants one row, to be repeated after the fields
   */
  public Optional<DecodedFile> decode(List<StructField> fields, int keyOrdinal, Batch constants)
      throws IOException {
    RowSelection rows =
        settings
            .predicate(reader.getFileMetaData())
            .map(predicate -> RowSelection.filtered(reader, predicate, options))
            .orElseGet(() -> RowSelection.all(reader));
    Optional<List<FileField>> columns = columns(fields, rows);
    if (columns.isEmpty()) {
      return Optional.empty();
    }
    FileColumn key = keyOrdinal < 0 ? null : (FileColumn) columns.get().get(keyOrdinal);
    PageBounds bounds = key == null ? null : PageBounds.prove(reader, key).orElse(null);
    DecodedFile decoded = open(columns.get(), rows, constants);
    if (key != null && bounds != null) {
      decoded.checkKeyPages(keyOrdinal, key, bounds);
    }
    return Optional.of(decoded);
  }

  private Optional<List<FileField>> columns(List<StructField> fields, RowSelection rows) {
    DecodableColumns decodable = new DecodableColumns(reader, rows.rowGroups(), settings);
    List<FileField> found =
        fields.stream().flatMap(field -> decodable.find(field).stream()).toList();
    return found.size() == fields.size() ? Optional.of(found) : Optional.empty();
  }

  private DecodedFile open(List<FileField> columns, RowSelection rows, Batch constants) {
    long share = Math.min(REMOTE_READ_AHEAD, 4 * workspace.limits().batchBytes() / columns.size());
    int readAhead = (int) Math.max(LOCAL_READ_AHEAD, file.isLocal() ? 0 : share);
    Decompressor decompressor = new Decompressor(HadoopCodecs.newFactory(conf, 0));
    return new DecodedFile(
        file.share(), decompressor, columns, rows.ranges(), constants, readAhead, workspace);
  }

  @Override
  public void close() throws IOException {
    try (file) {
      reader.close();
    }
  }
}
