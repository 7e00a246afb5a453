package io.lockstep.spark.scan.parquet;

import io.lockstep.spark.shim.Changes40;
import java.io.EOFException;
import java.io.IOException;
import java.io.InputStream;
import org.apache.hadoop.fs.FSDataInputStream;
import org.apache.hadoop.fs.FileSystem;
import org.apache.hadoop.fs.Path;
import org.apache.parquet.io.DelegatingSeekableInputStream;
import org.apache.parquet.io.InputFile;
import org.apache.parquet.io.SeekableInputStream;
import org.apache.spark.executor.InputMetrics;

/**
 * One stream that a file's footer and all of its columns share, closed with its last user. The end
 * of the file is read at once: that is the footer and the indexes, or all of a small file.
 */
final class OpenFile implements InputFile, AutoCloseable {
  private static final int TAIL_BYTES = 128 << 10;

  /** Small, since reads are large and a larger buffer would only copy them once more. */
  private static final int STREAM_BUFFER_BYTES = 4 << 10;

  final FileBuffers buffers = new FileBuffers();

  private final Path path;
  private final long length;
  private final InputMetrics metrics;
  private final FSDataInputStream stream;
  private byte[] tail = new byte[0];
  private byte[] scratch = new byte[0];
  private int users = 1;

  OpenFile(FileSystem files, Path path, long length, InputMetrics metrics) throws IOException {
    this.path = path;
    this.length = length;
    this.metrics = metrics;
    // Hadoop adds up a local stream's statistics in parallel streams, which takes longer than to
    // read a small file. Spark's metrics do not use them.
    this.stream =
        isLocal()
            ? Changes40.openUncounted(files, path, STREAM_BUFFER_BYTES)
            : files.open(path, STREAM_BUFFER_BYTES);
  }

  /** Adds a user, who must close it too. */
  OpenFile share() {
    users++;
    return this;
  }

  @Override
  public long getLength() {
    return length;
  }

  boolean isLocal() {
    return "file".equals(path.toUri().getScheme());
  }

  long retainedBytes() {
    return (long) tail.length + scratch.length;
  }

  /** Room that any column may overwrite. */
  byte[] scratch(int bytes) {
    scratch = buffers.atLeast(scratch, bytes, 0);
    return scratch;
  }

  void read(long offset, byte[] out, int at, int count) throws IOException {
    if (count > length - offset) {
      throw new EOFException("The file ends before the data that its footer names.");
    }
    if (offset < tailStart()) {
      fetch(offset, out, at, count);
    } else {
      System.arraycopy(tail(), (int) (offset - tailStart()), out, at, count);
    }
  }

  long tailStart() {
    return Math.max(0, length - TAIL_BYTES);
  }

  /**
   * The bytes from {@link #tailStart} on, with a page's slack after them. They are only to be read.
   */
  byte[] tail() throws IOException {
    if (tail.length == 0) {
      int count = (int) (length - tailStart());
      tail = buffers.atLeast(tail, count + PageBytes.SLACK, 0);
      fetch(tailStart(), tail, 0, count);
    }
    return tail;
  }

  /**
   * Seeks, since a positioned read of a checksummed local file opens it again. A seek costs such a
   * file a look at its length, which a small one is spared.
   */
  private void fetch(long offset, byte[] out, int at, int count) throws IOException {
    if (stream.getPos() != offset) {
      stream.seek(offset);
    }
    stream.readFully(out, at, count);
    metrics.incBytesRead(count);
  }

  @Override
  public SeekableInputStream newStream() {
    Cursor cursor = new Cursor();
    return new DelegatingSeekableInputStream(cursor) {
      @Override
      public long getPos() {
        return cursor.position;
      }

      @Override
      public void seek(long position) {
        cursor.position = position;
      }
    };
  }

  @Override
  public void close() throws IOException {
    if (--users == 0) {
      buffers.close();
      stream.close();
    }
  }

  @Override
  public String toString() {
    return path.toString();
  }

  private final class Cursor extends InputStream {
    private final byte[] one = new byte[1];
    long position;

    @Override
    public int read() throws IOException {
      return read(one, 0, 1) < 0 ? -1 : one[0] & 0xFF;
    }

    @Override
    public int read(byte[] out, int at, int count) throws IOException {
      if (position >= length) {
        return -1;
      }
      int available = (int) Math.min(count, length - position);
      OpenFile.this.read(position, out, at, available);
      position += available;
      return available;
    }
  }
}
