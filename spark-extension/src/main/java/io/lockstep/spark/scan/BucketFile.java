package io.lockstep.spark.scan;

import io.lockstep.kernels.keys.Apart;
import io.lockstep.kernels.keys.Keys;
import io.lockstep.kernels.keys.OrderCheck;
import io.lockstep.spark.columns.Batch;
import io.lockstep.spark.columns.BatchSource;
import io.lockstep.spark.columns.KeyColumn;
import io.lockstep.spark.columns.KeyedBatch;
import io.lockstep.spark.columns.Workspace;
import io.lockstep.spark.scan.parquet.DecodedFile;
import io.lockstep.spark.scan.parquet.FileOpener;
import io.lockstep.spark.scan.parquet.ParquetFile;
import io.lockstep.spark.shim.Errors;
import io.lockstep.spark.sort.Order;
import io.lockstep.spark.sort.SortedSource;
import java.io.IOException;
import java.util.List;
import java.util.Optional;
import org.apache.spark.sql.execution.datasources.PartitionedFile;
import org.apache.spark.sql.types.StructField;
import org.jspecify.annotations.Nullable;

/**
 * One file, opened when first read, in the order of one column whatever its table claims. A join
 * may stop early, so no row is given out before it is known that no later row is smaller:
 *
 * <ul>
 *   <li>If the page index ascends, each page of keys is checked before it is used, and the rest of
 *       the file is sorted from the first page that fails.
 *   <li>Otherwise the keys are checked in a pass of their own, and the file is sorted if they fail
 *       or only Spark's reader can read them.
 * </ul>
 */
final class BucketFile implements BatchSource {
  private final ScanFiles files;
  private final FileOpener opener;
  private final PartitionedFile file;
  private final int keyOrdinal;
  private final Workspace workspace;
  private final int readRows;
  private @Nullable BatchSource source;

  /** Set while the file is trusted a page at a time. */
  private @Nullable DecodedFile checked;

  /** The last key given out on that trust. */
  private @Nullable KeyedBatch lastKey;

  /** A key ordinal of -1 asks for the rows as they are stored. */
  BucketFile(
      ScanFiles files,
      FileOpener opener,
      PartitionedFile file,
      int keyOrdinal,
      int readRows,
      Workspace workspace) {
    this.readRows = readRows;
    this.files = files;
    this.opener = opener;
    this.file = file;
    this.keyOrdinal = keyOrdinal;
    this.workspace = workspace;
  }

  @Override
  public boolean read(Batch into) {
    try {
      if (source == null) {
        source = Apart.get(this::open);
      }
      if (checked != null && !checked.nextRowsAreInOrder()) {
        source = sorted(checked);
        checked = null;
        return readFirstSorted(source, into);
      }
      boolean more = source.read(into);
      if (more && checked != null) {
        lastKey = lastKey == null ? newKeyBatch() : lastKey;
        lastKey.clear();
        appendKey(lastKey, into, into.size() - 1);
      }
      return more;
    } catch (IOException | RuntimeException e) {
      workspace.checkpoint();
      throw Errors.whileReading(file, e);
    }
  }

  private BatchSource open() throws IOException {
    try (ParquetFile parquet = opener.open(file)) {
      Optional<DecodedFile> decoded =
          parquet.decode(List.of(files.stored().fields()), keyOrdinal, files.partitionValues(file));
      BatchSource stored =
          decoded.isPresent() ? decoded.get() : files.openWithSpark(file, workspace);
      source = stored;
      decoded.ifPresent(rows -> rows.limitReads(readRows));
      checked = decoded.filter(DecodedFile::hasAscendingPages).orElse(null);
      return keyOrdinal < 0 || checked != null || keysAscend(parquet) ? stored : sorted(stored);
    }
  }

  private boolean keysAscend(ParquetFile parquet) {
    Optional<DecodedFile> column = parquet.decodeWhole(keyField());
    if (column.isEmpty()) {
      return false;
    }
    try (DecodedFile keys = column.get()) {
      OrderCheck order = new OrderCheck();
      for (KeyedBatch batch = newKeyBatch(); batch.read(keys); batch.clear()) {
        workspace.task().taskMetrics().inputMetrics().incRecordsRead(-batch.size());
        if (!order.accept(batch.keys(), 0, batch.size())) {
          return false;
        }
      }
      return true;
    }
  }

  /** The sorted rest starts below what was given out only if the page index is false. */
  private boolean readFirstSorted(BatchSource rest, Batch into) {
    int first = into.size();
    boolean more = rest.read(into);
    if (more && lastKey != null) {
      appendKey(lastKey, into, first);
      if (lastKey.keys().compare(0, lastKey.keys(), 1) > 0) {
        throw new IllegalStateException(
            "The file "
                + file.urlEncodedPath()
                + " is not sorted by "
                + keyField().name()
                + ", although its page index says so. Rewrite the table, or set spark.lockstep.enabled=false.");
      }
    }
    return more;
  }

  private void appendKey(KeyedBatch keys, Batch rows, int row) {
    keys.rows().column(0).append(rows.column(keyOrdinal), row, 1);
    keys.index();
  }

  private KeyedBatch newKeyBatch() {
    return new KeyedBatch(List.of(keyField().dataType()), List.of(new KeyColumn(0)));
  }

  private StructField keyField() {
    return files.stored().apply(keyOrdinal);
  }

  private BatchSource sorted(BatchSource stored) {
    return new SortedSource(
        new Order(files.types(), List.of(new KeyColumn(keyOrdinal)), workspace), stored);
  }

  @Override
  public void skipBelow(Keys keys, int row) {
    if (source != null) {
      source.skipBelow(keys, row);
    }
  }

  @Override
  public boolean hasDistinctKeys() {
    return checked != null && checked.hasDistinctKeys();
  }

  @Override
  public void close() {
    if (source != null) {
      source.close();
    }
  }
}
