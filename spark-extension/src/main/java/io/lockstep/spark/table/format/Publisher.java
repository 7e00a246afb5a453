package io.lockstep.spark.table.format;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.StandardOpenOption;
import java.util.Set;
import java.util.UUID;
import java.util.regex.Pattern;
import org.apache.hadoop.fs.CommonPathCapabilities;
import org.apache.hadoop.fs.FSDataOutputStream;
import org.apache.hadoop.fs.FSDataOutputStreamBuilder;
import org.apache.hadoop.fs.FileAlreadyExistsException;
import org.apache.hadoop.fs.FileSystem;
import org.apache.hadoop.fs.HardLink;
import org.apache.hadoop.fs.Path;
import org.apache.hadoop.fs.RawLocalFileSystem;

/** The ways to make a file appear whole under a name, and only if that name is free. */
enum Publisher {
  /** An object store's put-if-absent, which is decided when the stream closes. */
  CONDITIONAL_CREATE {
    @Override
    void publish(FileSystem fs, Path target, byte[] bytes) throws IOException {
      FSDataOutputStreamBuilder<?, ?> file = fs.createFile(target);
      FSDataOutputStream out = file.must(CREATE_IF_ABSENT, true).build();
      try {
        out.write(bytes);
      } catch (IOException | RuntimeException e) {
        out.abort(); // Closing would publish the part that was written.
        throw e;
      }
      out.close();
    }
  },

  /** A local rename replaces its target. A link does not. */
  HARD_LINK {
    @Override
    void publish(FileSystem fs, Path target, byte[] bytes) throws IOException {
      RawLocalFileSystem disk = (RawLocalFileSystem) fs;
      Path draft = draftBeside(target);
      try {
        fs.mkdirs(target.getParent());
        Files.write(
            disk.pathToFile(draft).toPath(),
            bytes,
            StandardOpenOption.CREATE_NEW,
            StandardOpenOption.SYNC);
        HardLink.createHardLink(disk.pathToFile(draft), disk.pathToFile(target));
      } finally {
        fs.delete(draft, false);
      }
    }
  },

  /** Where a rename is atomic and refuses a name that is taken. */
  RENAME {
    @Override
    void publish(FileSystem fs, Path target, byte[] bytes) throws IOException {
      Path draft = draftBeside(target);
      try {
        try (FSDataOutputStream out = fs.create(draft, false)) {
          out.write(bytes);
        }
        if (!fs.rename(draft, target)) {
          throw new FileAlreadyExistsException("Could not rename " + draft + " to " + target);
        }
      } finally {
        fs.delete(draft, false);
      }
    }
  };

  static final Pattern DRAFT_NAME = Pattern.compile("draft-[0-9a-f-]{36}");

  // Hadoop has a constant for this only from 3.4.2.
  private static final String CREATE_IF_ABSENT = "fs.option.create.conditional.overwrite";
  private static final Set<String> HDFS = Set.of("hdfs", "webhdfs", "swebhdfs");
  private static final Set<String> AZURE = Set.of("abfs", "abfss");

  abstract void publish(FileSystem fs, Path target, byte[] bytes) throws IOException;

  static Publisher of(FileSystem fs, Path table) throws IOException {
    if (fs.hasPathCapability(table, CREATE_IF_ABSENT)) {
      return CONDITIONAL_CREATE;
    }
    if (fs instanceof RawLocalFileSystem) {
      return HARD_LINK;
    }
    String scheme = storeScheme(fs, table);
    // An Azure account has ACLs exactly when it has a hierarchical namespace.
    if (HDFS.contains(scheme)
        || (AZURE.contains(scheme)
            && fs.hasPathCapability(table, CommonPathCapabilities.FS_ACLS))) {
      return RENAME;
    }
    throw new TableException(
        "Cannot commit safely to "
            + table
            + ": its file system has no known way to create a file atomically and only if it is"
            + " absent, so concurrent writers could lose each other's rows. Write to a local disk,"
            + " to HDFS, or to S3 through s3a:// with Hadoop 3.4.2 or later and"
            + " fs.s3a.create.conditional.enabled=true. A finished table can be copied anywhere and"
            + " read there.");
  }

  /** The scheme of the store itself, behind a mount table if there is one. */
  private static String storeScheme(FileSystem fs, Path table) throws IOException {
    Path existing = table;
    while (!existing.isRoot() && !fs.exists(existing)) {
      existing = existing.getParent();
    }
    return fs.resolvePath(existing).toUri().getScheme();
  }

  private static Path draftBeside(Path target) {
    return new Path(target.getParent(), "draft-" + UUID.randomUUID());
  }
}
