package io.lockstep.spark.scan.parquet;

import io.lockstep.spark.columns.Workspace;
import java.io.IOException;
import java.util.HashMap;
import java.util.Map;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.fs.FileSystem;
import org.apache.hadoop.fs.Path;
import org.apache.parquet.HadoopReadOptions;
import org.apache.parquet.ParquetReadOptions;
import org.apache.spark.sql.execution.datasources.PartitionedFile;

/**
 * Opens the files of one scan in one task. It looks each file system up once, which takes Hadoop a
 * walk of the stack.
 */
public final class FileOpener {
  private final Configuration conf;
  private final ParquetSettings settings;
  private final Workspace workspace;
  private final Map<String, FileSystem> fileSystems = new HashMap<>();

  public FileOpener(Configuration conf, ParquetSettings settings, Workspace workspace) {
    this.conf = conf;
    this.settings = settings;
    this.workspace = workspace;
  }

  public ParquetFile open(PartitionedFile split) throws IOException {
    Path path = split.toPath();
    ParquetReadOptions options =
        HadoopReadOptions.builder(conf, path)
            .withRange(split.start(), split.start() + split.length())
            .build();
    OpenFile file =
        new OpenFile(
            fileSystem(path),
            path,
            split.fileSize(),
            workspace.task().taskMetrics().inputMetrics());
    try {
      return new ParquetFile(file, options, conf, settings, workspace);
    } catch (IOException | RuntimeException e) {
      file.close();
      throw e;
    }
  }

  private FileSystem fileSystem(Path path) throws IOException {
    String name = path.toUri().getScheme() + "://" + path.toUri().getAuthority();
    FileSystem files = fileSystems.get(name);
    if (files == null) {
      files = LocalFiles.opening(path.getFileSystem(conf));
      fileSystems.put(name, files);
    }
    return files;
  }
}
