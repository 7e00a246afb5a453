package io.lockstep.spark.table.write;

import io.lockstep.spark.shim.Scala;
import io.lockstep.spark.table.format.TableException;
import io.lockstep.spark.table.read.Table;
import java.io.Closeable;
import java.io.IOException;
import java.util.Map;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.fs.Path;
import org.apache.hadoop.mapreduce.Job;
import org.apache.parquet.column.ColumnWriteStore;
import org.apache.parquet.column.ParquetProperties;
import org.apache.parquet.hadoop.CodecFactory;
import org.apache.parquet.hadoop.ParquetFileWriter;
import org.apache.parquet.hadoop.ParquetOutputFormat;
import org.apache.parquet.hadoop.ParquetWriter;
import org.apache.parquet.hadoop.api.WriteSupport.WriteContext;
import org.apache.parquet.hadoop.metadata.CompressionCodecName;
import org.apache.parquet.hadoop.util.HadoopOutputFile;
import org.apache.parquet.io.ColumnIOFactory;
import org.apache.parquet.io.OutputFile;
import org.apache.parquet.io.PositionOutputStream;
import org.apache.parquet.io.api.RecordConsumer;
import org.apache.parquet.schema.MessageType;
import org.apache.spark.sql.catalyst.InternalRow;
import org.apache.spark.sql.execution.datasources.parquet.ParquetFileFormat;
import org.apache.spark.sql.execution.datasources.parquet.ParquetWriteSupport;
import org.apache.spark.sql.internal.SQLConf;
import org.apache.spark.sql.types.StructType;
import org.jspecify.annotations.Nullable;

/**
 * Writes one Parquet file, with Spark's mapping of types. It keeps its own row groups because
 * {@link ParquetWriter} has no way to take {@link PageEncodings}.
 */
final class ParquetSink implements Closeable {
  private static final int ROWS_PER_SIZE_CHECK = 64;

  private final Path path;
  private final Configuration conf;
  private final ParquetWriteSupport rowWriter;
  private final WriteContext context;
  private final ParquetProperties properties;
  private final CodecFactory codecs;
  private final CompressionCodecName codec;
  private final long rowGroupBytes;
  private final ParquetFileWriter file;
  private @Nullable PositionOutputStream unfinished;
  private @Nullable RowGroup group;
  private long rows;
  private int sharers = 1;

  private record RowGroup(
      ColumnPages pages, ColumnWriteStore columns, RecordConsumer consumer, long firstRow) {}

  /** What the driver sends to the tasks of a write. */
  static Configuration settings(Table table, StructType schema, String codec) throws IOException {
    Job job = Job.getInstance(table.folder().conf());
    new ParquetFileFormat()
        .prepareWrite(table.spark(), job, Scala.map(Map.of("compression", codec)), schema);
    Configuration conf = job.getConfiguration();
    if (!conf.get("parquet.encryption.column.keys", "").isEmpty()
        || !conf.get("parquet.encryption.uniform.key", "").isEmpty()) {
      throw new TableException(
          "Lockstep does not write Parquet's column encryption. Remove the parquet.encryption"
              + " options, and use the encryption of the file system.");
    }
    // INT96 has no page bounds, and milliseconds would change a key after it was hashed.
    conf.set(SQLConf.PARQUET_OUTPUT_TIMESTAMP_TYPE().key(), "TIMESTAMP_MICROS");
    conf.setBoolean(SQLConf.PARQUET_WRITE_LEGACY_FORMAT().key(), false);
    return conf;
  }

  ParquetSink(Path path, Configuration conf) throws IOException {
    this.path = path;
    this.conf = conf;
    // Rebasing to the legacy calendar would also change keys after they were hashed.
    SQLConf gregorian = new SQLConf();
    gregorian.setConfString(SQLConf.PARQUET_REBASE_MODE_IN_WRITE().key(), "CORRECTED");
    rowWriter = SQLConf.withExistingConf(gregorian, ParquetWriteSupport::new);
    context = rowWriter.init(conf);
    codec = CompressionCodecName.fromConf(conf.get(ParquetOutputFormat.COMPRESSION));
    rowGroupBytes = ParquetOutputFormat.getLongBlockSize(conf);
    codecs = new CodecFactory(conf, ParquetProperties.DEFAULT_PAGE_SIZE);
    properties =
        ParquetProperties.builder()
            .withPageRowCountLimit(conf.getInt(ParquetOutputFormat.PAGE_ROW_COUNT_LIMIT, 20_000))
            .withValuesWriterFactory(new PageEncodings(codecs.getCompressor(codec)))
            .build();
    file =
        new ParquetFileWriter(
            new Output(HadoopOutputFile.fromPath(path, conf)),
            context.getSchema(),
            ParquetFileWriter.Mode.CREATE,
            rowGroupBytes,
            ParquetWriter.MAX_PADDING_SIZE_DEFAULT,
            properties.getColumnIndexTruncateLength(),
            properties.getStatisticsTruncateLength(),
            properties.getPageWriteChecksumEnabled());
    file.start();
  }

  void write(InternalRow row) throws IOException {
    if (group == null) {
      group = startRowGroup();
    }
    rowWriter.write(row);
    rows++;
    if (rows % ROWS_PER_SIZE_CHECK == 0) {
      endRowGroupIfFull();
    }
  }

  /** From now on, buffers no more than its part of a row group among that many files. */
  void shareRowGroup(int files) throws IOException {
    sharers = files;
    endRowGroupIfFull();
  }

  /** The number of leaf columns. */
  int columns() {
    return context.getSchema().getColumns().size();
  }

  long rows() {
    return rows;
  }

  /** Completes the file, and returns its length. */
  long finish() throws IOException {
    endRowGroup();
    file.end(context.getExtraMetaData());
    unfinished = null;
    return path.getFileSystem(conf).getFileStatus(path).getLen();
  }

  private RowGroup startRowGroup() {
    MessageType schema = context.getSchema();
    ColumnPages pages = new ColumnPages(schema, codecs.getCompressor(codec), properties);
    ColumnWriteStore columns = properties.newColumnWriteStore(schema, pages);
    RecordConsumer consumer =
        new ColumnIOFactory(false).getColumnIO(schema).getRecordWriter(columns);
    rowWriter.prepareForWrite(consumer);
    return new RowGroup(pages, columns, consumer, rows);
  }

  private void endRowGroupIfFull() throws IOException {
    if (group != null && group.columns.getBufferedSize() >= rowGroupBytes / sharers) {
      endRowGroup();
    }
  }

  private void endRowGroup() throws IOException {
    if (group != null) {
      group.consumer.flush();
      file.startBlock(rows - group.firstRow);
      group.columns.flush();
      group.pages.flushTo(file);
      file.endBlock();
      group.columns.close();
      group = null;
    }
  }

  @Override
  public void close() throws IOException {
    try {
      if (unfinished != null) {
        unfinished.close();
      }
    } finally {
      codecs.release();
    }
  }

  /** Keeps the stream, which the Parquet of Spark 3.5 cannot close after a failure. */
  private final class Output implements OutputFile {
    private final OutputFile hadoop;

    Output(OutputFile hadoop) {
      this.hadoop = hadoop;
    }

    @Override
    public PositionOutputStream create(long blockBytes) throws IOException {
      unfinished = hadoop.create(blockBytes);
      return unfinished;
    }

    @Override
    public PositionOutputStream createOrOverwrite(long blockBytes) {
      throw new UnsupportedOperationException("A table's files are written once");
    }

    @Override
    public boolean supportsBlockSize() {
      return hadoop.supportsBlockSize();
    }

    @Override
    public long defaultBlockSize() {
      return hadoop.defaultBlockSize();
    }
  }
}
