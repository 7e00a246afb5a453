package io.lockstep.spark.scan.parquet;

import io.lockstep.kernels.keys.Buffers;
import io.lockstep.spark.columns.BytesColumn;
import io.lockstep.spark.columns.Column;
import io.lockstep.spark.columns.Columns;
import io.lockstep.spark.columns.FlatColumn;
import java.io.IOException;
import java.util.Iterator;
import org.apache.parquet.format.DataPageHeader;
import org.apache.parquet.format.DataPageHeaderV2;
import org.apache.parquet.format.Encoding;
import org.apache.parquet.format.PageHeader;
import org.apache.parquet.format.Util;
import org.apache.parquet.hadoop.metadata.ColumnChunkMetaData;
import org.apache.parquet.hadoop.metadata.CompressionCodecName;
import org.jspecify.annotations.Nullable;

/**
 * Reads one flat column forwards, a page at a time. Rows are numbered through the chunks that it is
 * given. A page that holds no wanted row is not decompressed.
 */
final class ColumnReader {
  private static final int SKIP_STEP = 4096;

  private final FileColumn column;
  private final Iterator<ColumnChunkMetaData> chunks;
  private final Decompressor decompressor;
  private final ChunkStream stream;
  private final ValueDecoders decoders;
  private final Column skipped;

  private CompressionCodecName codec = CompressionCodecName.UNCOMPRESSED;
  private long chunkBytes;
  private long chunkEnd;
  private @Nullable Column dictionary;
  private int widestInDictionary;

  private byte[] page = new byte[0];
  private long pageEnd;
  private int rowBytes;
  private @Nullable RunDecoder levels;
  private Values values = (into, count) -> {};
  private int[] defined = new int[0];
  private long row;

  ColumnReader(FileColumn column, OpenFile file, Decompressor decompressor, int readAhead) {
    this.column = column;
    this.chunks = column.chunks().iterator();
    this.decompressor = decompressor;
    this.stream = new ChunkStream(file, readAhead);
    this.decoders = new ValueDecoders(column.parquetType());
    this.skipped = Columns.create(column.type());
  }

  /** Moves forwards to a row, and returns the end of its page. */
  long seek(long target) throws IOException {
    while (pageEnd <= target) {
      row = pageEnd;
      if (pageEnd == chunkEnd || chunkEnd <= target) {
        startChunk();
      } else {
        readPage(target);
      }
    }
    while (row < target) {
      skipped.clear();
      read(skipped, (int) Math.min(target - row, SKIP_STEP));
    }
    return pageEnd;
  }

  /** About how many bytes a row of the current page takes. */
  int rowBytes() {
    return rowBytes;
  }

  /** Appends rows, all within the current page. */
  void read(Column into, int count) {
    row += count;
    if (levels == null || levels.skipOnes(count)) {
      values.read(into, count);
      return;
    }
    defined = Buffers.atLeast(defined, count);
    levels.read(defined, count);
    int present = 0;
    for (int i = 0; i < count; i++) {
      present += defined[i];
    }
    int at = into.size();
    values.read(into, present);
    if (present < count) {
      ((FlatColumn) into).spread(at, defined, count);
    }
  }

  long retainedBytes() {
    return stream.retainedBytes()
        + page.length
        + skipped.retainedBytes()
        + (dictionary == null ? 0 : dictionary.retainedBytes());
  }

  private void startChunk() {
    PageBytes.require(chunks.hasNext(), "a column has too few rows");
    ColumnChunkMetaData chunk = chunks.next();
    stream.open(chunk.getStartingPos(), chunk.getTotalSize());
    codec = chunk.getCodec();
    chunkBytes = chunk.getTotalUncompressedSize();
    dictionary = null;
    pageEnd = chunkEnd;
    chunkEnd += chunk.getValueCount();
  }

  private void readPage(long target) throws IOException {
    PageHeader header = Util.readPageHeader(stream);
    int size = header.getCompressed_page_size();
    if (header.isSetDictionary_page_header()) {
      readDictionary(header);
      return;
    }
    int rows =
        header.isSetData_page_header()
            ? header.getData_page_header().getNum_values()
            : header.isSetData_page_header_v2()
                ? header.getData_page_header_v2().getNum_values()
                : 0;
    PageBytes.require(
        rows >= 0 && rows <= chunkEnd - pageEnd, "a page has more rows than its column");
    pageEnd += rows;
    if (pageEnd <= target) {
      stream.pass(size);
    } else if (header.isSetData_page_header()) {
      startPage(header, header.getData_page_header());
    } else {
      startPage(header, header.getData_page_header_v2());
    }
  }

  private void startPage(PageHeader header, DataPageHeader details) throws IOException {
    PageBytes body =
        decompress(
            stream.take(header.getCompressed_page_size()), header.getUncompressed_page_size());
    if (column.isOptional()) {
      PageBytes.require(
          details.getDefinition_level_encoding() == Encoding.RLE,
          "levels have an encoding that the footer does not list");
      levels = new RunDecoder(body.slice(body.readInt()), 1);
    }
    startValues(details.getEncoding(), body, details.getNum_values());
  }

  private void startPage(PageHeader header, DataPageHeaderV2 details) throws IOException {
    PageBytes stored = stream.take(header.getCompressed_page_size());
    stored.take(details.getRepetition_levels_byte_length());
    PageBytes definitions = stored.slice(details.getDefinition_levels_byte_length());
    levels = column.isOptional() ? new RunDecoder(definitions, 1) : null;
    int levelBytes = header.getCompressed_page_size() - stored.remaining();
    PageBytes body =
        details.isIs_compressed()
            ? decompress(stored, header.getUncompressed_page_size() - levelBytes)
            : stored;
    startValues(details.getEncoding(), body, details.getNum_values());
  }

  private void startValues(Encoding encoding, PageBytes body, int rows) {
    rowBytes =
        Long.BYTES + (encoding == Encoding.PLAIN ? body.remaining() / rows : widestInDictionary);
    // A page of nothing but NULLs may have no body at all.
    values =
        decoders.of(
            body.remaining() == 0 && dictionary == null ? Encoding.PLAIN : encoding,
            body,
            dictionary);
  }

  private void readDictionary(PageHeader header) throws IOException {
    PageBytes body =
        decompress(
            stream.take(header.getCompressed_page_size()), header.getUncompressed_page_size());
    int count = header.getDictionary_page_header().getNum_values();
    PageBytes.require(
        count >= 0 && count <= 8L * body.remaining(), "a dictionary has more values than fit it");
    Column entries = Columns.create(column.type());
    decoders.plain(body).read(entries, count);
    if (entries instanceof BytesColumn bytes) {
      bytes.freeze();
      widestInDictionary = bytes.longestValue();
    }
    dictionary = entries;
  }

  private PageBytes decompress(PageBytes stored, int length) throws IOException {
    if (codec == CompressionCodecName.UNCOMPRESSED || (length == 0 && stored.remaining() == 0)) {
      return stored;
    }
    PageBytes.require(length >= 0 && length <= chunkBytes, "a page is larger than its column");
    page = Buffers.atLeast(page, Math.addExact(length, PageBytes.SLACK));
    decompressor.decompress(codec, stored, page, length);
    return new PageBytes(page, 0, length);
  }
}
