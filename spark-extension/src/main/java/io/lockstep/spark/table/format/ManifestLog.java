package io.lockstep.spark.table.format;

import static java.nio.charset.StandardCharsets.US_ASCII;

import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.time.Duration;
import java.util.List;
import java.util.Locale;
import java.util.NavigableMap;
import java.util.Optional;
import java.util.TreeMap;
import java.util.function.Function;
import java.util.regex.Pattern;
import org.apache.hadoop.fs.ChecksumFileSystem;
import org.apache.hadoop.fs.FileStatus;
import org.apache.hadoop.fs.FileSystem;
import org.apache.hadoop.fs.Path;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** A table's numbered manifests. The highest is the table; a commit adds the next. */
public final class ManifestLog {
  /**
   * How long a manifest outlives its replacement at least. Deleting one frees its number, which a
   * writer that is still looking at the version before could take without being seen.
   */
  public static final Duration NUMBER_RESERVED = Duration.ofHours(1);

  static final String FOLDER = "_lockstep";

  private static final Logger LOG = LoggerFactory.getLogger(ManifestLog.class);
  private static final Pattern MANIFEST_NAME = Pattern.compile("0{2}\\d{18}\\.json");

  private final FileSystem fs;
  private final Path folder;
  private final Path hint;

  ManifestLog(FileSystem tableFs, Path table) {
    // A file and its .crc companion cannot change in one step. Manifests have their own checksum.
    fs = tableFs instanceof ChecksumFileSystem checked ? checked.getRawFileSystem() : tableFs;
    folder = new Path(table, FOLDER);
    hint = new Path(folder, "latest");
  }

  public Path folder() {
    return folder;
  }

  /** Lists no folder, unless the hint is unusable. */
  public Optional<Manifest> latest() throws IOException {
    long version = hintedVersion();
    if (version == 0 || !fs.exists(path(version))) {
      NavigableMap<Long, FileStatus> listed = versions();
      long highest = listed.isEmpty() ? 0 : listed.lastKey();
      if (highest < version) {
        throw new TableException(
            "The manifest %s is missing. Restore it, or delete %s to go back to the newest one that is left."
                .formatted(path(version), hint));
      }
      if (highest == 0) {
        return Optional.empty();
      }
      version = highest;
    }
    while (fs.exists(path(version + 1))) {
      version++;
    }
    return Optional.of(read(version));
  }

  public Manifest read(long version) throws IOException {
    return ManifestJson.decode(bytes(path(version)), path(version), version);
  }

  public NavigableMap<Long, FileStatus> versions() throws IOException {
    NavigableMap<Long, FileStatus> versions = new TreeMap<>();
    for (FileStatus manifest : filesNamed(MANIFEST_NAME)) {
      versions.put(versionOf(manifest.getPath().getName()), manifest);
    }
    return versions;
  }

  /** Manifests that are being written, or whose writer died. */
  public List<FileStatus> drafts() throws IOException {
    return filesNamed(Publisher.DRAFT_NAME);
  }

  /** Fails, before any data is written, where no commit could be made safe. */
  public void requireSafeCommits() throws IOException {
    Publisher.of(fs, folder.getParent());
  }

  /**
   * Commits the successor that {@code change} makes of the latest version. It is asked again
   * whenever another writer was first, and gives up by throwing.
   */
  public Manifest commit(Function<Optional<Manifest>, Manifest> change) throws IOException {
    Publisher publisher = Publisher.of(fs, folder.getParent());
    while (true) {
      long start = System.currentTimeMillis();
      Manifest next = change.apply(latest());
      if (publish(publisher, next)) {
        if (System.currentTimeMillis() - start > NUMBER_RESERVED.toMillis() / 2) {
          throw new CommitUnknownException(
              path(next.version()), new IOException("the commit stalled for over half an hour"));
        }
        leaveHint(next.version());
        return next;
      }
    }
  }

  private boolean publish(Publisher publisher, Manifest manifest) throws IOException {
    Path target = path(manifest.version());
    byte[] bytes = ManifestJson.encode(manifest);
    try {
      publisher.publish(fs, target, bytes);
      return true;
    } catch (IOException | RuntimeException failure) {
      // A lost race and a lost reply look alike. What is under the name tells them apart.
      try {
        return read(manifest.version()).commitId().equals(manifest.commitId());
      } catch (IOException | RuntimeException unreadable) {
        failure.addSuppressed(unreadable);
        throw new CommitUnknownException(target, failure);
      }
    }
  }

  /** Zero if there is no hint, or if it is being rewritten. */
  private long hintedVersion() {
    try {
      String name = new String(bytes(hint), US_ASCII).strip();
      return MANIFEST_NAME.matcher(name).matches() ? versionOf(name) : 0;
    } catch (IOException absentOrChanging) {
      return 0;
    }
  }

  private void leaveHint(long version) {
    try (OutputStream out = fs.create(hint, true)) {
      out.write((path(version).getName() + "\n").getBytes(US_ASCII));
    } catch (IOException | RuntimeException e) {
      LOG.info("Version {} is committed, but {} was not updated", version, hint, e);
    }
  }

  private List<FileStatus> filesNamed(Pattern name) throws IOException {
    return TableFolder.list(fs, folder).stream()
        .filter(file -> file.isFile() && name.matcher(file.getPath().getName()).matches())
        .toList();
  }

  private byte[] bytes(Path file) throws IOException {
    try (InputStream in = fs.open(file)) {
      return in.readAllBytes();
    }
  }

  private Path path(long version) {
    return new Path(folder, String.format(Locale.ROOT, "%020d.json", version));
  }

  private static long versionOf(String manifestName) {
    return Long.parseLong(manifestName, 0, manifestName.indexOf('.'), 10);
  }
}
