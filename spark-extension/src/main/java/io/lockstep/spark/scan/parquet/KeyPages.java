package io.lockstep.spark.scan.parquet;

import io.lockstep.kernels.keys.Keys;
import io.lockstep.kernels.keys.OrderCheck;
import io.lockstep.spark.columns.Column;
import io.lockstep.spark.columns.KeyColumn;
import io.lockstep.spark.columns.KeyedBatch;
import java.io.IOException;
import java.util.List;

/** Decodes the key column a page at a time, and checks each page before any of it is used. */
final class KeyPages {
  private final FieldReader reader;
  private final PageBounds bounds;
  private final KeyedBatch page;
  private final OrderCheck order = new OrderCheck();
  private long pageStart;
  private long pageEnd;
  private boolean inOrder = true;

  KeyPages(FileColumn column, FieldReader reader, PageBounds bounds) {
    this.reader = reader;
    this.bounds = bounds;
    this.page = new KeyedBatch(List.of(column.type()), List.of(new KeyColumn(0)));
  }

  /** Moves forwards to a row, and returns the end of its page. */
  long seek(long row) throws IOException {
    if (row >= pageEnd) {
      pageStart = row;
      pageEnd = reader.seek(row);
      PageBytes.require(
          pageEnd - row <= PageBounds.MOST_PAGE_ROWS,
          "a page has more rows than the page index says");
      page.clear();
      reader.read(page.rows().column(0), (int) (pageEnd - row));
      page.index();
      inOrder = inOrder && order.accept(page.keys(), 0, page.size());
    }
    return pageEnd;
  }

  /** Whether every page so far was in order. */
  boolean inOrder() {
    return inOrder;
  }

  /** Whether no key of those pages repeated. */
  boolean areDistinct() {
    return inOrder && order.longestRun() == 1;
  }

  void read(Column into, long row, int count) {
    into.append(page.rows().column(0), (int) (row - pageStart), count);
  }

  /** A row, at or after the given one, before which all keys are below the wanted key. */
  long skipBelow(long row, Keys keys, int keyRow) {
    if (inOrder && row < pageEnd) {
      row = pageStart + page.keys().lowerBound((int) (row - pageStart), page.size(), keys, keyRow);
    }
    return Math.max(row, bounds.firstRowReaching(keys, keyRow));
  }

  long retainedBytes() {
    return page.retainedBytes();
  }
}
