package io.lockstep.spark.scan.parquet;

import java.io.IOException;
import org.apache.hadoop.fs.FSDataInputStream;
import org.apache.spark.executor.InputMetrics;

/** The stream and the codecs that the columns of one file share. */
final class OpenFile implements AutoCloseable {
  private final FSDataInputStream stream;
  private final long length;
  private final Decompressor decompressor;
  private final InputMetrics metrics;

  OpenFile(FSDataInputStream stream, long length, Decompressor decompressor, InputMetrics metrics) {
    this.stream = stream;
    this.length = length;
    this.decompressor = decompressor;
    this.metrics = metrics;
  }

  long length() {
    return length;
  }

  Decompressor decompressor() {
    return decompressor;
  }

  /** Seeks, since a positioned read of a checksummed local file opens it again. */
  void read(long offset, byte[] out, int at, int count) throws IOException {
    stream.seek(offset);
    stream.readFully(out, at, count);
    metrics.incBytesRead(count);
  }

  @Override
  public void close() throws IOException {
    decompressor.close();
    stream.close();
  }
}
