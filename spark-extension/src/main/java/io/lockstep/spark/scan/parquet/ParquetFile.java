package io.lockstep.spark.scan.parquet;

import io.lockstep.spark.columns.Batch;
import io.lockstep.spark.columns.Workspace;
import java.io.IOException;
import java.util.List;
import java.util.Optional;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.fs.FileStatus;
import org.apache.hadoop.fs.Path;
import org.apache.parquet.HadoopReadOptions;
import org.apache.parquet.ParquetReadOptions;
import org.apache.parquet.hadoop.ParquetFileReader;
import org.apache.parquet.hadoop.util.HadoopCodecs;
import org.apache.parquet.hadoop.util.HadoopInputFile;
import org.apache.spark.sql.types.StructField;

/** A file's footer and indexes, from which readers of its columns are made. */
public final class ParquetFile implements AutoCloseable {
  /** Off the local disk, each read may be a request of its own, and pays to be larger. */
  private static final int REMOTE_READ_AHEAD = 1 << 20;

  private static final int LOCAL_READ_AHEAD = 8 << 10;

  private final Path path;
  private final long length;
  private final Configuration conf;
  private final ParquetSettings settings;
  private final ParquetReadOptions options;
  private final ParquetFileReader reader;

  public ParquetFile(Path path, long length, Configuration conf, ParquetSettings settings) throws IOException {
    this.path = path;
    this.length = length;
    this.conf = conf;
    this.settings = settings;
    this.options = HadoopReadOptions.builder(conf, path).build();
    FileStatus status = new FileStatus(length, false, 0, 0, 0, path);
    this.reader = new ParquetFileReader(HadoopInputFile.fromStatus(status, conf), options);
  }

  /** A reader of one column, with no filter, unless that column needs Spark's reader. */
  public Optional<DecodedFile> decodeWhole(StructField field, Workspace workspace) throws IOException {
    RowSelection rows = RowSelection.all(reader);
    Optional<List<FileColumn>> columns = columns(List.of(field), rows);
    return columns.isEmpty() ? Optional.empty() : Optional.of(open(columns.get(), rows, new Batch(List.of()), workspace));
  }

  /**
   * A reader of the rows that the pushed filters leave, unless a column needs Spark's reader.
   *
   * @param keyOrdinal the column that the file claims to be sorted by, or -1
   * @param constants one row, to be repeated after the fields
   */
  public Optional<DecodedFile> decode(List<StructField> fields, int keyOrdinal, Batch constants, Workspace workspace) throws IOException {
    RowSelection rows =
        settings.predicate(reader.getFileMetaData()).map(predicate -> RowSelection.filtered(reader, predicate, options)).orElseGet(() -> RowSelection.all(reader));
    Optional<List<FileColumn>> columns = columns(fields, rows);
    if (columns.isEmpty()) {
      return Optional.empty();
    }
    Optional<PageBounds> bounds = keyOrdinal < 0 ? Optional.empty() : PageBounds.prove(reader, columns.get().get(keyOrdinal));
    DecodedFile file = open(columns.get(), rows, constants, workspace);
    bounds.ifPresent(proof -> file.checkKeyPages(keyOrdinal, columns.get().get(keyOrdinal), proof));
    return Optional.of(file);
  }

  private Optional<List<FileColumn>> columns(List<StructField> fields, RowSelection rows) {
    DecodableColumns decodable = new DecodableColumns(reader.getFileMetaData(), rows.rowGroups(), settings);
    List<FileColumn> found = fields.stream().flatMap(field -> decodable.find(field).stream()).toList();
    return found.size() == fields.size() ? Optional.of(found) : Optional.empty();
  }

  private DecodedFile open(List<FileColumn> columns, RowSelection rows, Batch constants, Workspace workspace) throws IOException {
    int readAhead =
        "file".equals(path.toUri().getScheme())
            ? LOCAL_READ_AHEAD
            : (int) Math.max(LOCAL_READ_AHEAD, Math.min(REMOTE_READ_AHEAD, 4 * workspace.limits().batchBytes() / columns.size()));
    OpenFile file =
        new OpenFile(path.getFileSystem(conf).open(path), length, new Decompressor(HadoopCodecs.newFactory(conf, 0)), workspace.task().taskMetrics().inputMetrics());
    return new DecodedFile(file, columns, rows.ranges(), constants, readAhead, workspace);
  }

  @Override
  public void close() throws IOException {
    reader.close();
  }
}
