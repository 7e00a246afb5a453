package io.lockstep.spark.table;

import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.net.URI;
import java.util.List;
import java.util.Set;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.atomic.AtomicReference;
import org.apache.hadoop.fs.FSDataInputStream;
import org.apache.hadoop.fs.FSDataOutputStream;
import org.apache.hadoop.fs.FSDataOutputStreamBuilder;
import org.apache.hadoop.fs.FileStatus;
import org.apache.hadoop.fs.FilterFileSystem;
import org.apache.hadoop.fs.Path;
import org.apache.hadoop.fs.RawLocalFileSystem;

/**
 * An object store under {@code store:}, kept on the local disk. It has Hadoop's conditional create,
 * records what it is asked, and lets a test step in around a commit.
 */
public final class MockStore extends FilterFileSystem {
  private static final String CREATE_IF_ABSENT = "fs.option.create.conditional.overwrite";
  private static final URI ROOT = URI.create("store:///");

  interface Step {
    void run() throws IOException;
  }

  static final List<String> calls = new CopyOnWriteArrayList<>();
  static final AtomicReference<Step> beforeNextCommit = new AtomicReference<>();
  static final AtomicReference<Step> afterNextCommit = new AtomicReference<>();
  static volatile boolean conditional = true;

  public MockStore() {
    super(
        new RawLocalFileSystem() {
          @Override
          public URI getUri() {
            return ROOT;
          }
        });
  }

  static void reset() {
    calls.clear();
    beforeNextCommit.set(null);
    afterNextCommit.set(null);
    conditional = true;
  }

  @Override
  public boolean hasPathCapability(Path path, String capability) {
    return conditional && capability.equals(CREATE_IF_ABSENT);
  }

  @Override
  public FileStatus[] listStatus(Path path) throws IOException {
    calls.add("list " + path.getName());
    return super.listStatus(path);
  }

  @Override
  public FileStatus getFileStatus(Path path) throws IOException {
    calls.add("status " + path.getName());
    return super.getFileStatus(path);
  }

  @Override
  public FSDataInputStream open(Path path, int bufferSize) throws IOException {
    calls.add("open " + path.getName());
    return super.open(path, bufferSize);
  }

  @Override
  public FSDataOutputStreamBuilder<?, ?> createFile(Path path) {
    return new Put(path);
  }

  private final class Put extends FSDataOutputStreamBuilder<FSDataOutputStream, Put> {
    Put(Path path) {
      super(MockStore.this, path);
    }

    @Override
    public Put getThisBuilder() {
      return this;
    }

    @Override
    public FSDataOutputStream build() {
      boolean overwrite = !getMandatoryKeys().equals(Set.of(CREATE_IF_ABSENT));
      ByteArrayOutputStream upload =
          new ByteArrayOutputStream() {
            @Override
            public void close() throws IOException {
              take(beforeNextCommit);
              try (FSDataOutputStream out = fs.create(getPath(), overwrite)) {
                writeTo(out);
              }
              take(afterNextCommit);
            }
          };
      return new FSDataOutputStream(upload, null);
    }
  }

  private static void take(AtomicReference<Step> step) throws IOException {
    Step once = step.getAndSet(null);
    if (once != null) {
      once.run();
    }
  }
}
