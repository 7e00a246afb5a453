package io.lockstep.spark.scan.parquet;

import java.io.IOException;
import org.apache.commons.lang3.reflect.FieldUtils;
import org.apache.hadoop.fs.FileStatus;
import org.apache.hadoop.fs.FileSystem;
import org.apache.hadoop.fs.LocalFileSystem;
import org.apache.hadoop.fs.Path;
import org.apache.hadoop.fs.RawLocalFileSystem;

/**
 * Hadoop's local files, fit only for opening them. To open one with its checksums, Hadoop takes
 * three statuses of six system calls each, which is slower than to decode a small file. Here a
 * status is only a length, taken when asked for, and a missing file is found by the open itself.
 */
final class LocalFiles extends RawLocalFileSystem {
  private LocalFiles() {}

  /** What opens that file system's files. One that the user configured opens them itself. */
  static FileSystem opening(FileSystem files) throws IOException {
    if (!(files instanceof LocalFileSystem)
        || !files.getScheme().equals("file")
        || files.getConf().get("fs.file.impl") != null) {
      return files;
    }
    LocalFileSystem opening = new LocalFileSystem(new LocalFiles());
    opening.setConf(files.getConf());
    opening.initialize(files.getUri(), files.getConf());
    try {
      // Hadoop has no getter before 3.4.2.
      opening.setVerifyChecksum((Boolean) FieldUtils.readField(files, "verifyChecksum", true));
    } catch (IllegalAccessException e) {
      throw new IOException(e);
    }
    return opening;
  }

  @Override
  public FileStatus getFileStatus(Path path) {
    return new FileStatus(0, false, 1, 0, 0, path) {
      @Override
      public long getLen() {
        return pathToFile(path).length();
      }
    };
  }
}
