package io.lockstep.spark.scan.parquet;

import io.lockstep.kernels.keys.Apart;
import io.lockstep.kernels.keys.Keys;
import io.lockstep.kernels.keys.OrderCheck;
import io.lockstep.spark.columns.Column;
import io.lockstep.spark.columns.KeyColumn;
import io.lockstep.spark.columns.KeyedBatch;
import java.io.IOException;
import java.util.List;

/**
 * Reads the key column, and checks each page before any of it is used. A page is decoded whole for
 * that, unless its encoding shows its order.
 */
final class KeyPages {
  private final ColumnReader reader;
  private final PageBounds bounds;

  /** The current page; or, if that is not decoded ahead, its latest key. */
  private final KeyedBatch held;

  private final OrderCheck order = new OrderCheck();
  private long heldStart;
  private long pageEnd;
  private boolean inOrder = true;
  private boolean mayRepeat;

  KeyPages(FileColumn column, ColumnReader reader, PageBounds bounds) {
    this.reader = reader;
    this.bounds = bounds;
    this.held = new KeyedBatch(List.of(column.type()), List.of(new KeyColumn(0)));
  }

  /** Moves forwards to a row, and returns the end of its page. */
  long seek(long row) throws IOException {
    if (row >= pageEnd) {
      Apart.run(() -> startPage(row));
    }
    return pageEnd;
  }

  private void startPage(long row) throws IOException {
    heldStart = row;
    pageEnd = reader.seek(row);
    PageBytes.require(
        pageEnd - row <= PageBounds.MOST_PAGE_ROWS,
        "a page has more rows than the page index says");
    long step = reader.leastStep();
    mayRepeat |= step == 0;
    held.clear();
    reader.read(held.rows().column(0), step < 0 ? (int) (pageEnd - row) : 1);
    check();
  }

  /** Whether every page so far was in order. */
  boolean inOrder() {
    return inOrder;
  }

  /** Whether no key of those pages repeated. */
  boolean areDistinct() {
    return inOrder && !mayRepeat && order.longestRun() == 1;
  }

  void read(Column into, long row, int count) throws IOException {
    int ready = (int) Math.max(0, Math.min(count, heldStart + held.size() - row));
    into.append(held.rows().column(0), (int) (row - heldStart), ready);
    if (ready < count) {
      reader.seek(row + ready);
      reader.read(into, count - ready);
      heldStart = row + count - 1;
      held.clear();
      held.rows().column(0).append(into, into.size() - 1, 1);
      check();
    }
  }

  private void check() {
    held.index();
    inOrder = inOrder && Apart.get(() -> order.accept(held.keys(), 0, held.size()));
  }

  /** A row, at or after the given one, before which all keys are below the wanted key. */
  long skipBelow(long row, Keys keys, int keyRow) {
    if (inOrder && row >= heldStart && row < heldStart + held.size()) {
      row = heldStart + held.keys().lowerBound((int) (row - heldStart), held.size(), keys, keyRow);
    }
    return Math.max(row, bounds.firstRowReaching(keys, keyRow));
  }

  long retainedBytes() {
    return held.retainedBytes();
  }
}
