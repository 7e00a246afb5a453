package io.lockstep.spark.table.write;

import java.io.IOException;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.Objects;
import org.apache.parquet.bytes.BytesInput;
import org.apache.parquet.column.ColumnDescriptor;
import org.apache.parquet.column.ParquetProperties;
import org.apache.parquet.column.page.PageWriteStore;
import org.apache.parquet.column.page.PageWriter;
import org.apache.parquet.hadoop.CodecFactory.BytesCompressor;
import org.apache.parquet.hadoop.ColumnChunkPageWriteStore;
import org.apache.parquet.hadoop.ParquetFileWriter;
import org.apache.parquet.hadoop.metadata.CompressionCodecName;
import org.apache.parquet.schema.MessageType;
import org.apache.parquet.schema.Type;

/**
 * A row group's pages. A column that the codec barely shrinks, as with digests and random numbers,
 * is stored as it is, since decompressing it would take longer than all the rest of a join.
 */
@SuppressWarnings("deprecation") // The Parquet of Spark 3.5 has only these forms.
final class ColumnPages implements PageWriteStore {
  /** Larger than a page of dictionary ids, which says nothing of the pages that may follow it. */
  private static final int TELLING_PAGE_BYTES = 64 << 10;

  /** So that a file stays within 1.25 times the size of Spark's. */
  private static final double MUST_SHRINK_TO = 0.82;

  /** By top-level field. */
  private final Map<String, ColumnChunkPageWriteStore> stores = new LinkedHashMap<>();

  ColumnPages(MessageType schema, BytesCompressor codec, ParquetProperties properties) {
    for (Type field : schema.getFields()) {
      stores.put(
          field.getName(),
          new ColumnChunkPageWriteStore(
              field.isPrimitive() ? new WhereItPays(codec) : codec,
              new MessageType(schema.getName(), field),
              properties.getAllocator(),
              properties.getColumnIndexTruncateLength()));
    }
  }

  @Override
  public PageWriter getPageWriter(ColumnDescriptor column) {
    return Objects.requireNonNull(stores.get(column.getPath()[0])).getPageWriter(column);
  }

  void flushTo(ParquetFileWriter file) throws IOException {
    for (ColumnChunkPageWriteStore store : stores.values()) {
      store.flushToFileWriter(file);
    }
  }

  /** Judges one chunk by its first page. */
  private static final class WhereItPays extends BytesCompressor {
    private final BytesCompressor codec;
    private boolean judged;
    private boolean pays = true;

    WhereItPays(BytesCompressor codec) {
      this.codec = codec;
    }

    @Override
    public BytesInput compress(BytesInput page) throws IOException {
      BytesInput compressed = pays ? codec.compress(page) : page;
      if (!judged) {
        judged = true;
        pays = page.size() < TELLING_PAGE_BYTES || compressed.size() < page.size() * MUST_SHRINK_TO;
      }
      return pays ? compressed : page;
    }

    @Override
    public CompressionCodecName getCodecName() {
      return pays ? codec.getCodecName() : CompressionCodecName.UNCOMPRESSED;
    }

    @Override
    public void release() {}
  }
}
