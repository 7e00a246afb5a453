package io.lockstep.spark.table.format;

import java.io.FileNotFoundException;
import java.io.IOException;
import java.util.List;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.fs.FileStatus;
import org.apache.hadoop.fs.FileSystem;
import org.apache.hadoop.fs.Path;

/** The folder of a table, which need not exist yet. It knows which files there are the table's. */
public final class TableFolder {
  private final Configuration conf;
  private final FileSystem fs;
  private final Path root;
  private final Path data;
  private final ManifestLog log;

  public TableFolder(Path path, Configuration conf) throws IOException {
    this.conf = conf;
    fs = path.getFileSystem(conf);
    root = fs.makeQualified(path);
    data = new Path(root, WriteId.DATA_FOLDER);
    log = new ManifestLog(fs, root);
  }

  public Configuration conf() {
    return conf;
  }

  public FileSystem fs() {
    return fs;
  }

  public Path root() {
    return root;
  }

  public ManifestLog log() {
    return log;
  }

  /** A data file's name needs no escaping, which spares it most of Hadoop's parsing. */
  public Path path(DataFile file) {
    return new Path(data.toUri().resolve(file.path()));
  }

  /** The latest version of a table that must exist. */
  public Manifest current() throws IOException {
    Manifest latest = log.latest().orElse(null);
    if (latest != null) {
      return latest;
    }
    throw new TableException(
        fs.exists(root)
            ? root
                + " is not a lockstep table: it has no manifest in "
                + ManifestLog.FOLDER
                + ". Check the path. To convert other files, read them in their own format and"
                + " write them to a new folder with format(\"lockstep\")."
            : "There is no lockstep table at " + root + ": the path does not exist.");
  }

  public boolean isEmptyFolder() throws IOException {
    return fs.exists(root) && list(fs, root).isEmpty();
  }

  /** A new table may share its folder only with hidden files and with another first write. */
  public void requireRoomForTable() throws IOException {
    for (FileStatus entry : list(fs, root)) {
      Path path = entry.getPath();
      if (entry.isDirectory() && path.getName().equals(data.getName())) {
        list(fs, data).stream().filter(file -> !isDataFile(file)).forEach(this::requireHidden);
      } else if (!(entry.isDirectory() && path.getName().equals(ManifestLog.FOLDER))) {
        requireHidden(entry);
      }
    }
  }

  private void requireHidden(FileStatus entry) {
    if (!entry.getPath().getName().startsWith(".") || entry.getPath().equals(root)) {
      throw new TableException(
          "%s is not a lockstep table, and is not empty: there is %s. Lockstep replaces only its own files. Write to a new or empty folder."
              .formatted(root, entry.getPath()));
    }
  }

  /** Every file that a write has made here, whether a manifest names it or not. */
  public List<FileStatus> listDataFiles() throws IOException {
    return list(fs, data).stream().filter(TableFolder::isDataFile).toList();
  }

  /** Takes away what a failed first write made of the folder, as far as that is empty. */
  public void removeEmptyFolders(boolean withRoot) throws IOException {
    for (Path folder : withRoot ? List.of(data, root) : List.of(data)) {
      if (list(fs, folder).isEmpty()) {
        fs.delete(folder, false);
      }
    }
  }

  private static boolean isDataFile(FileStatus file) {
    return file.isFile() && WriteId.ofFile(file.getPath().getName()).isPresent();
  }

  static List<FileStatus> list(FileSystem fs, Path folder) throws IOException {
    try {
      return List.of(fs.listStatus(folder));
    } catch (FileNotFoundException absent) {
      return List.of();
    }
  }
}
