package io.lockstep.spark.table.write;

import io.lockstep.spark.shim.Changes42;
import io.lockstep.spark.shim.TableSessions;
import io.lockstep.spark.table.format.CommitConflictException;
import io.lockstep.spark.table.format.CommitUnknownException;
import io.lockstep.spark.table.format.DataFile;
import io.lockstep.spark.table.format.Definition;
import io.lockstep.spark.table.format.Manifest;
import io.lockstep.spark.table.format.TableFolder;
import io.lockstep.spark.table.format.WriteId;
import io.lockstep.spark.table.read.Table;
import java.io.Closeable;
import java.io.IOException;
import java.util.List;
import java.util.Optional;
import java.util.function.UnaryOperator;
import org.apache.hadoop.fs.FileStatus;
import org.apache.spark.api.java.JavaSparkContext;
import org.apache.spark.broadcast.Broadcast;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.execution.QueryExecution;
import org.apache.spark.util.SerializableConfiguration;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** One write, from its first file to its commit. Closing it uncommitted deletes its files. */
public final class Transaction implements Closeable {
  private static final Logger LOG = LoggerFactory.getLogger(Transaction.class);

  private final Table table;
  private final TableFolder folder;
  private final Manifest base;
  private final WriteId id;
  private final boolean madeFolder;
  private boolean mayBeCommitted;

  /** Takes the latest version, or an unborn one if there is no table. */
  public Transaction(Table table, Manifest base) throws IOException {
    this.table = table;
    this.folder = table.folder();
    this.base = base;
    // A clock that is behind the last vacuum's bar must not bar this write.
    id = WriteId.startingAt(Math.max(System.currentTimeMillis(), base.sweptBefore()));
    madeFolder = base.version() == 0 && !folder.fs().exists(folder.root());
    folder.log().requireSafeCommits();
  }

  public List<DataFile> write(Dataset<Row> rows, Definition definition, String codec)
      throws IOException {
    Arrangement arrangement = Arrangement.of(rows, definition);
    QueryExecution query = arrangement.query();
    Broadcast<SerializableConfiguration> settings =
        JavaSparkContext.fromSparkContext(table.spark().sparkContext())
            .broadcast(
                new SerializableConfiguration(
                    ParquetSink.settings(table, definition.schema(), codec)));
    BucketTask task =
        new BucketTask(folder.root().toUri(), id, definition, arrangement.interleaved(), settings);
    try {
      return TableSessions.run(
          query,
          "lockstep write",
          buckets -> buckets.mapPartitions(task).collect().stream().map(DataFile::unpack).toList());
    } finally {
      Changes42.completeObservations(rows.sparkSession(), query);
    }
  }

  /** Commits the successor that {@code change} makes of whichever version is then the latest. */
  public Manifest commit(UnaryOperator<Manifest> change) throws IOException {
    Manifest committed;
    try {
      committed = folder.log().commit(latest -> change.apply(predecessor(latest)));
    } catch (CommitUnknownException | Error unknown) {
      mayBeCommitted = true;
      throw unknown;
    }
    mayBeCommitted = true;
    refreshCaches();
    return committed;
  }

  private Manifest predecessor(Optional<Manifest> found) {
    if (base.version() > 0 && !found.map(Manifest::tableId).equals(Optional.of(base.tableId()))) {
      throw new CommitConflictException(folder.root(), "the table was deleted during the write");
    }
    Manifest latest = found.orElse(base);
    if (id.startMillis() < latest.sweptBefore()) {
      throw new CommitConflictException(
          folder.root(), "a vacuum with too short an age may have removed this write's files");
    }
    return latest;
  }

  /** A failure here must not look like a failed write, which its caller would repeat. */
  private void refreshCaches() {
    try {
      table.spark().catalog().refreshByPath(folder.root().toString());
    } catch (Exception e) {
      LOG.warn("Committed to {}, but could not refresh its cached data", folder.root(), e);
    }
  }

  /** Never fails, since the rows may have been committed by a second transaction. */
  @Override
  public void close() {
    if (!mayBeCommitted) {
      try {
        deleteFiles();
      } catch (IOException e) {
        LOG.warn("Left unused files in {} for a vacuum", folder.root(), e);
      }
    }
  }

  private void deleteFiles() throws IOException {
    for (FileStatus file : folder.listDataFiles()) {
      if (WriteId.ofFile(file.getPath().getName()).equals(Optional.of(id))) {
        folder.fs().delete(file.getPath(), false);
      }
    }
    if (base.version() == 0) {
      folder.removeEmptyFolders(madeFolder);
    }
  }
}
