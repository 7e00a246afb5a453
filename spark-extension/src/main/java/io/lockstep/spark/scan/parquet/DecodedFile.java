package io.lockstep.spark.scan.parquet;

import io.lockstep.kernels.keys.Apart;
import io.lockstep.kernels.keys.Keys;
import io.lockstep.spark.columns.Batch;
import io.lockstep.spark.columns.BatchSource;
import io.lockstep.spark.columns.Column;
import io.lockstep.spark.columns.Limits;
import io.lockstep.spark.columns.Workspace;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** The selected rows of a file in the order in which they are stored, then its partition values. */
public final class DecodedFile implements BatchSource {
  private static final int[] FIRST_ROW = new int[1 << 10];

  /** So that wide rows are still in the cache when they are joined. */
  private static final long READ_BYTES = 512 << 10;

  private final OpenFile file;
  private final Decompressor decompressor;
  private final FieldReader[] readers;
  private final List<RowSelection.Range> ranges;
  private final Batch constants;
  private final Workspace workspace;
  private final Workspace.Holding holding;
  private int keyOrdinal = -1;
  private @Nullable KeyPages keyPages;
  private int readRows = Integer.MAX_VALUE;
  private int range;
  private long row;
  private boolean closed;

  DecodedFile(
      OpenFile file,
      Decompressor decompressor,
      List<FileField> columns,
      List<RowSelection.Range> ranges,
      Batch constants,
      int readAhead,
      Workspace workspace) {
    this.file = file;
    this.decompressor = decompressor;
    this.readers =
        columns.stream()
            .map(field ->
                FieldReader.of(
                    field, column -> new ColumnReader(column, file, decompressor, readAhead)))
            .toArray(FieldReader[]::new);
    this.ranges = ranges;
    this.constants = constants;
    this.workspace = workspace;
    this.holding = workspace.newHolding();
  }

  void checkKeyPages(int ordinal, FileColumn key, PageBounds bounds) {
    keyOrdinal = ordinal;
    keyPages = new KeyPages(key, (ColumnReader) readers[ordinal], bounds);
  }

  /** Whether the page index shows that the pages of keys ascend. */
  public boolean hasAscendingPages() {
    return keyPages != null;
  }

  /** With ascending pages: whether all keys up to the end of the next read are in order. */
  public boolean nextRowsAreInOrder() {
    try {
      if (keyPages != null && findRow()) {
        keyPages.seek(row);
      }
      return keyPages != null && keyPages.inOrder();
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  @Override
  public boolean read(Batch into) {
    workspace.checkpoint();
    if (!findRow()) {
      return false;
    }
    try {
      int count = Apart.get(() -> readStoredColumns(into));
      repeatConstants(into, count);
      workspace.task().taskMetrics().inputMetrics().incRecordsRead(count);
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
    account();
    return true;
  }

  private boolean findRow() {
    for (; range < ranges.size(); range++) {
      row = Math.max(row, ranges.get(range).from());
      if (row < ranges.get(range).to()) {
        file.buffers.use();
        return true;
      }
    }
    return false;
  }

  /** Stays within one page of keys, and crosses the other columns' pages as it meets them. */
  private int readStoredColumns(Batch into) throws IOException {
    Limits limits = workspace.limits();
    long start = row;
    long end = Math.min(ranges.get(range).to(), row + Math.min(readRows, limits.batchRows()));
    if (keyPages != null) {
      end = Math.min(end, keyPages.seek(row));
    }
    for (long bytesLeft = Math.min(READ_BYTES, limits.batchBytes()); row < end && bytesLeft > 0; ) {
      long stop = end;
      long rowBytes = 0;
      for (int i = 0; i < readers.length; i++) {
        stop = i == keyOrdinal ? stop : Math.min(stop, readers[i].seek(row));
        rowBytes += readers[i].rowBytes();
      }
      int count = (int) Math.min(stop - row, bytesLeft / rowBytes + 1);
      for (int i = 0; i < readers.length; i++) {
        if (keyPages != null && i == keyOrdinal) {
          readKeys(keyPages, into.column(i), count);
        } else {
          readers[i].read(into.column(i), count);
        }
      }
      row += count;
      bytesLeft -= count * rowBytes;
    }
    return (int) (row - start);
  }

  private void readKeys(KeyPages pages, Column into, int count) throws IOException {
    Apart.run(() -> pages.read(into, row, count));
  }

  private void repeatConstants(Batch into, int count) {
    for (int i = 0; i < constants.columns().length; i++) {
      for (int left = count; left > 0; left -= FIRST_ROW.length) {
        into.column(readers.length + i)
            .append(constants.column(i), FIRST_ROW, 0, Math.min(left, FIRST_ROW.length));
      }
    }
  }

  private void account() {
    long bytes = file.retainedBytes() + (keyPages == null ? 0 : keyPages.retainedBytes());
    for (FieldReader reader : readers) {
      bytes += reader.retainedBytes();
    }
    holding.update(bytes);
  }

  /** Asks for no more rows at a time than this. */
  public void limitReads(int rows) {
    readRows = rows;
  }

  @Override
  public void skipBelow(Keys keys, int keyRow) {
    if (keyPages != null) {
      row = keyPages.skipBelow(row, keys, keyRow);
    }
  }

  @Override
  public boolean hasDistinctKeys() {
    return keyPages != null && keyPages.areDistinct();
  }

  @Override
  public void close() {
    if (closed) {
      return;
    }
    closed = true;
    holding.update(0);
    decompressor.close();
    try {
      file.close();
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }
}
