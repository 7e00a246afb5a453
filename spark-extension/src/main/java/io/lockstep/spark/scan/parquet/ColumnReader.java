package io.lockstep.spark.scan.parquet;

import io.lockstep.kernels.keys.Apart;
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
import org.apache.parquet.internal.column.columnindex.OffsetIndex;
import org.jspecify.annotations.Nullable;

/**
 * Reads the values of one column, a page at a time. A page that holds no wanted row is not
 * decompressed.
 */
final class ColumnReader implements FieldReader {
  private static final int SKIP_STEP = 4096;

  private final FileColumn column;
  private final Iterator<FileColumn.Chunk> chunks;
  private final Decompressor decompressor;
  private final FileBuffers buffers;
  private final ChunkStream stream;
  private final ValueDecoders decoders;
  private final Column skipped;
  private final Levels levels;

  private CompressionCodecName codec = CompressionCodecName.UNCOMPRESSED;
  private long chunkBytes;
  private long chunkEnd;
  private long chunkRows;
  private long entriesLeft;
  private @Nullable OffsetIndex pages;
  private int nextPage;
  private @Nullable Column dictionary;
  private int widestInDictionary;

  private byte[] page = new byte[0];
  private long pageStart;
  private long pageEnd;
  private long rowBytes;
  private Values values = (into, count) -> {};

  private long row;

  ColumnReader(FileColumn column, OpenFile file, Decompressor decompressor, int readAhead) {
    this.column = column;
    this.chunks = column.chunks().iterator();
    this.decompressor = decompressor;
    this.buffers = file.buffers;
    this.stream = new ChunkStream(file, readAhead);
    this.decoders = new ValueDecoders(column.parquetType());
    this.skipped = Columns.create(column.type());
    this.levels = new Levels(column.place());
  }

  @Override
  public long seek(long target) throws IOException {
    while (pageEnd <= target) {
      row = pageEnd;
      if (pageEnd == chunkEnd || chunkEnd <= target) {
        startChunk();
      } else {
        Apart.run(() -> readPage(target));
      }
    }
    while (row < target) {
      skipped.clear();
      read(skipped, (int) Math.min(target - row, SKIP_STEP));
    }
    return pageEnd;
  }

  /** See {@link Values#leastStep}. It is known only at the start of a page with no NULLs. */
  long leastStep() {
    return row == pageStart && levels.nextAreComplete((int) (pageEnd - row))
        ? values.leastStep()
        : -1;
  }

  @Override
  public long rowBytes() {
    return rowBytes;
  }

  @Override
  public void read(Column into, int rows) {
    row += rows;
    levels.read(rows);
    if (levels.areComplete()) {
      readValues(into, levels.entries());
      return;
    }
    int count = levels.findRows(column.place());
    int[] defined = levels.present();
    int present = 0;
    for (int i = 0; i < count; i++) {
      present += defined[i];
    }
    int at = into.size();
    readValues(into, present);
    if (present < count) {
      ((FlatColumn) into).spread(at, defined, count);
    }
  }

  private void readValues(Column into, int count) {
    Apart.run(() -> values.read(into, count));
  }

  @Override
  public Levels levels() {
    return levels;
  }

  @Override
  public long retainedBytes() {
    return stream.retainedBytes()
        + levels.retainedBytes()
        + page.length
        + skipped.retainedBytes()
        + (dictionary == null ? 0 : dictionary.retainedBytes());
  }

  private void startChunk() throws IOException {
    PageBytes.require(chunks.hasNext(), "a column has too few rows");
    FileColumn.Chunk next = chunks.next();
    ColumnChunkMetaData chunk = next.details();
    stream.open(chunk.getStartingPos(), chunk.getTotalSize());
    codec = chunk.getCodec();
    chunkBytes = chunk.getTotalUncompressedSize();
    dictionary = null;
    pageEnd = chunkEnd;
    chunkRows = next.rows();
    chunkEnd += chunkRows;
    entriesLeft = chunk.getValueCount();
    pages = next.pages();
    nextPage = 0;
  }

  private void readPage(long target) throws IOException {
    PageHeader header = Util.readPageHeader(stream);
    int size = header.getCompressed_page_size();
    if (header.isSetDictionary_page_header()) {
      readDictionary(header);
      return;
    }
    boolean first = header.isSetData_page_header();
    if (!first && !header.isSetData_page_header_v2()) {
      stream.pass(size);
      return;
    }
    int entries =
        first
            ? header.getData_page_header().getNum_values()
            : header.getData_page_header_v2().getNum_values();
    pageStart = pageEnd;
    pageEnd += rowsInPage(entries);
    if (pageEnd <= target) {
      stream.pass(size);
    } else if (first) {
      startPage(header, header.getData_page_header());
    } else {
      startPage(header, header.getData_page_header_v2());
    }
  }

  private long rowsInPage(int entries) {
    long rows = entries;
    if (pages != null) {
      PageBytes.require(nextPage < pages.getPageCount(), "a column has more pages than its index");
      rows = pages.getLastRowIndex(nextPage, chunkRows) + 1 - pages.getFirstRowIndex(nextPage);
      nextPage++;
    }
    entriesLeft -= entries;
    PageBytes.require(
        rows >= 0 && rows <= Math.min(entries, chunkEnd - pageEnd) && entriesLeft >= 0,
        "a page has more rows than its column");
    return rows;
  }

  private void startPage(PageHeader header, DataPageHeader details) throws IOException {
    PageBytes body = readBody(header);
    levels.startPage(
        () -> runs(body, details.getRepetition_level_encoding()),
        () -> runs(body, details.getDefinition_level_encoding()),
        details.getNum_values());
    startValues(details.getEncoding(), body, details.getNum_values());
  }

  private static PageBytes runs(PageBytes body, Encoding encoding) {
    PageBytes.require(
        encoding == Encoding.RLE, "levels have an encoding that the footer does not list");
    return body.slice(body.readInt());
  }

  private void startPage(PageHeader header, DataPageHeaderV2 details) throws IOException {
    PageBytes stored = stream.take(header.getCompressed_page_size());
    PageBytes repetitions = stored.slice(details.getRepetition_levels_byte_length());
    PageBytes definitions = stored.slice(details.getDefinition_levels_byte_length());
    levels.startPage(() -> repetitions, () -> definitions, details.getNum_values());
    int levelBytes = header.getCompressed_page_size() - stored.remaining();
    PageBytes body =
        details.isIs_compressed()
            ? decompress(stored, header.getUncompressed_page_size() - levelBytes)
            : stored;
    startValues(details.getEncoding(), body, details.getNum_values());
  }

  private void startValues(Encoding encoding, PageBytes body, int entries) {
    long valueBytes =
        encoding == Encoding.PLAIN ? body.remaining() : (long) entries * widestInDictionary;
    rowBytes = ((long) entries * Long.BYTES + valueBytes) / (pageEnd - row);
    // A page of nothing but NULLs may have no body at all.
    values =
        decoders.of(
            body.remaining() == 0 && dictionary == null ? Encoding.PLAIN : encoding,
            body,
            dictionary);
  }

  private void readDictionary(PageHeader header) throws IOException {
    PageBytes body = readBody(header);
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

  private PageBytes readBody(PageHeader header) throws IOException {
    int size = header.getCompressed_page_size();
    return codec == CompressionCodecName.UNCOMPRESSED
        ? stream.take(size)
        : decompress(stream.takeBriefly(size), header.getUncompressed_page_size());
  }

  private PageBytes decompress(PageBytes stored, int length) throws IOException {
    if (codec == CompressionCodecName.UNCOMPRESSED || (length == 0 && stored.remaining() == 0)) {
      return stored;
    }
    PageBytes.require(length >= 0 && length <= chunkBytes, "a page is larger than its column");
    page = buffers.atLeast(page, Math.addExact(length, PageBytes.SLACK), 0);
    decompressor.decompress(codec, stored, page, length);
    return new PageBytes(page, 0, length);
  }
}
