package io.lockstep.spark.table.maintain;

import static org.apache.spark.sql.types.DataTypes.LongType;
import static org.apache.spark.sql.types.DataTypes.StringType;

import io.lockstep.spark.table.format.CommitConflictException;
import io.lockstep.spark.table.format.DataFile;
import io.lockstep.spark.table.format.Manifest;
import io.lockstep.spark.table.format.ManifestLog;
import io.lockstep.spark.table.format.TableFolder;
import io.lockstep.spark.table.format.WriteId;
import java.io.IOException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.Optional;
import java.util.Set;
import org.apache.hadoop.fs.FileStatus;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.RowFactory;
import org.apache.spark.sql.types.StructType;

/**
 * Deletes the table's own files that no version has used for a given time. Age counts from when a
 * file left the table, since a query that began just before may still read it.
 */
public final class Vacuum {
  public static final StructType COLUMNS =
      new StructType().add("file", StringType).add("bytes", LongType);
  public static final Duration DEFAULT_AGE = Duration.ofDays(7);

  private final TableFolder folder;
  private final ManifestLog log;
  private final long dataCutoff;
  private final long manifestCutoff;

  /** Data files that may go, by their path in a manifest. */
  private final Map<String, FileStatus> unused = new HashMap<>();

  private final Set<String> onceCommitted = new HashSet<>();
  private final List<FileStatus> oldManifests = new ArrayList<>();

  private Vacuum(TableFolder folder, Duration age) {
    this.folder = folder;
    log = folder.log();
    long now = System.currentTimeMillis();
    dataCutoff = now - age.toMillis();
    manifestCutoff = Math.min(dataCutoff, now - ManifestLog.NUMBER_RESERVED.toMillis());
  }

  public static List<Row> run(TableFolder folder, Duration age, boolean dryRun) throws IOException {
    return new Vacuum(folder, age).sweep(dryRun);
  }

  private List<Row> sweep(boolean dryRun) throws IOException {
    String tableId = folder.current().tableId();
    // Files are listed before manifests, so a file that is committed in between is seen as used.
    for (FileStatus file : folder.listDataFiles()) {
      if (file.getModificationTime() <= dataCutoff) {
        unused.put(WriteId.pathOf(file.getPath().getName()), file);
      }
    }
    long lastRead = readVersions();
    if (!dryRun) {
      barUnfinishedWrites(tableId, lastRead);
    }
    List<FileStatus> doomed = new ArrayList<>(unused.values());
    doomed.sort(Comparator.comparing(FileStatus::getPath));
    // Oldest first: readers find the latest version by counting up from any that exists.
    doomed.addAll(oldManifests);
    log.drafts().stream()
        .filter(draft -> draft.getModificationTime() <= manifestCutoff)
        .forEach(doomed::add);
    List<Row> removed = new ArrayList<>();
    for (FileStatus file : doomed) {
      if (!dryRun
          && !folder.fs().delete(file.getPath(), false)
          && folder.fs().exists(file.getPath())) {
        throw new IOException("Could not delete " + file.getPath());
      }
      removed.add(RowFactory.create(file.getPath().toString(), file.getLen()));
    }
    return removed;
  }

  /** Returns the highest version that it read. */
  private long readVersions() throws IOException {
    NavigableMap<Long, FileStatus> versions = log.versions();
    long replacedAt = Long.MIN_VALUE;
    for (Map.Entry<Long, FileStatus> version : versions.entrySet()) {
      Map.Entry<Long, FileStatus> next = versions.higherEntry(version.getKey());
      replacedAt =
          Math.max(
              replacedAt, next == null ? Long.MAX_VALUE : next.getValue().getModificationTime());
      for (DataFile file : log.read(version.getKey()).files()) {
        if (replacedAt > dataCutoff) {
          unused.remove(file.path());
        } else if (unused.containsKey(file.path())) {
          onceCommitted.add(file.path());
        }
      }
      if (replacedAt <= manifestCutoff) {
        oldManifests.add(version.getValue());
      }
    }
    return versions.lastKey();
  }

  /**
   * A file that no manifest names may belong to a write that is still running. A commit that bars
   * that write comes first, so that it fails and never commits files that are gone.
   */
  private void barUnfinishedWrites(String tableId, long lastRead) throws IOException {
    Optional<WriteId> newest =
        unused.entrySet().stream()
            .filter(file -> !onceCommitted.contains(file.getKey()))
            .flatMap(file -> WriteId.ofFile(file.getValue().getPath().getName()).stream())
            .max(Comparator.comparingLong(WriteId::startMillis));
    if (newest.isEmpty()) {
      return;
    }
    Manifest bar =
        log.commit(latest ->
            latest
                .filter(manifest -> manifest.tableId().equals(tableId))
                .orElseThrow(
                    () -> new CommitConflictException(folder.root(), "the table was deleted"))
                .barring(newest.get()));
    for (long version = lastRead + 1; version < bar.version(); version++) {
      log.read(version).files().forEach(file -> unused.remove(file.path()));
    }
  }
}
