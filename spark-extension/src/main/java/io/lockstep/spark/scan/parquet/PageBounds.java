package io.lockstep.spark.scan.parquet;

import io.lockstep.kernels.keys.Keys;
import io.lockstep.kernels.keys.OrderCheck;
import io.lockstep.spark.columns.BytesColumn;
import io.lockstep.spark.columns.Column;
import io.lockstep.spark.columns.KeyColumn;
import io.lockstep.spark.columns.KeyedBatch;
import io.lockstep.spark.columns.LongColumn;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import org.apache.parquet.column.EncodingStats;
import org.apache.parquet.hadoop.ParquetFileReader;
import org.apache.parquet.internal.column.columnindex.ColumnIndex;
import org.apache.parquet.internal.column.columnindex.OffsetIndex;
import org.apache.parquet.schema.PrimitiveType.PrimitiveTypeName;
import org.jspecify.annotations.Nullable;

/** Proof, from a file's page index, that each page of keys lies at or above the one before. */
final class PageBounds {
  /** A page is decoded whole to be checked, so it may not be larger than this. */
  static final int MOST_PAGE_ROWS = 1 << 20;

  /** The lower and the upper bound of each page in turn. */
  private final KeyedBatch bounds;

  /** Where each page starts, and then where the last one ends. */
  private final List<Long> firstRows = new ArrayList<>(List.of(0L));

  private PageBounds(FileColumn key) {
    bounds = new KeyedBatch(List.of(key.type()), List.of(new KeyColumn(0)));
  }

  /** Empty if the index is missing, or shows or allows disorder. */
  static Optional<PageBounds> prove(ParquetFileReader reader, FileColumn key) throws IOException {
    PrimitiveTypeName physical = key.parquetType().getPrimitiveTypeName();
    if (physical != PrimitiveTypeName.INT32
        && physical != PrimitiveTypeName.INT64
        && physical != PrimitiveTypeName.BINARY) {
      return Optional.empty();
    }
    PageBounds pages = new PageBounds(key);
    if (isOnePage(key)) {
      return Optional.of(pages);
    }
    for (FileColumn.Chunk chunk : key.chunks()) {
      if (!pages.add(
          reader.readColumnIndex(chunk.details()),
          reader.readOffsetIndex(chunk.details()),
          chunk.rows())) {
        return Optional.empty();
      }
    }
    pages.bounds.index();
    boolean ascend = new OrderCheck().accept(pages.bounds.keys(), 0, pages.bounds.size());
    return ascend ? Optional.of(pages) : Optional.empty();
  }

  /** Such a column needs no index, and has no page to skip. */
  private static boolean isOnePage(FileColumn key) {
    EncodingStats counts =
        key.chunks().size() == 1 ? key.chunks().get(0).details().getEncodingStats() : null;
    return counts != null
        && key.chunks().get(0).rows() <= MOST_PAGE_ROWS
        && counts.getDataEncodings().stream().mapToInt(counts::getNumDataPagesEncodedAs).sum() == 1;
  }

  /** The first row of the first page that may hold a key at or above the given one. */
  long firstRowReaching(Keys keys, int row) {
    return firstRows.get(bounds.keys().lowerBound(0, bounds.size(), keys, row) / 2);
  }

  private boolean add(@Nullable ColumnIndex index, @Nullable OffsetIndex offsets, long rows) {
    if (index == null || offsets == null || index.getNullCounts() == null) {
      return false;
    }
    List<Boolean> onlyNulls = index.getNullPages();
    List<Long> nulls = index.getNullCounts();
    List<ByteBuffer> least = index.getMinValues();
    List<ByteBuffer> most = index.getMaxValues();
    long chunkStart = firstRows.get(firstRows.size() - 1);
    for (int page = 0; page < onlyNulls.size(); page++) {
      long end = offsets.getLastRowIndex(page, rows) + 1;
      if (end - offsets.getFirstRowIndex(page) > MOST_PAGE_ROWS) {
        return false;
      }
      firstRows.add(chunkStart + end);
      addBound(least.get(page), onlyNulls.get(page) || nulls.get(page) != 0);
      addBound(most.get(page), onlyNulls.get(page));
    }
    return true;
  }

  private void addBound(ByteBuffer stored, boolean isNull) {
    Column column = bounds.rows().column(0);
    ByteBuffer value = stored.duplicate().order(ByteOrder.LITTLE_ENDIAN);
    if (isNull) {
      column.appendNull();
    } else if (column instanceof LongColumn longs) {
      longs.append(value.remaining() == Integer.BYTES ? value.getInt() : value.getLong());
    } else {
      byte[] bytes = new byte[value.remaining()];
      value.get(bytes);
      ((BytesColumn) column).append(bytes, 0, bytes.length);
    }
  }
}
