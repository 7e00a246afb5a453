package io.lockstep.spark.scan.parquet;

import java.io.IOException;
import java.io.InputStream;

/** Reads one column's part of a file, a little at a time, through the stream that all share. */
final class ChunkStream extends InputStream {
  private static final int HEADER_GUESS = 512;

  private final OpenFile file;
  private final int readAhead;
  private byte[] own = new byte[0];

  /** That array, or the file's tail if the whole chunk lies there. */
  private byte[] buffer = own;

  private int position;
  private int limit;

  /** The file's offsets of {@link #limit} and of the chunk's end. */
  private long offset;

  private long end;

  ChunkStream(OpenFile file, int readAhead) {
    this.file = file;
    this.readAhead = readAhead;
  }

  void open(long start, long length) throws IOException {
    PageBytes.require(
        start >= 0 && length >= 0 && length <= file.getLength() - start,
        "a column lies outside the file");
    end = start + length;
    boolean inTail = start >= file.tailStart();
    buffer = inTail ? file.tail() : own;
    offset = inTail ? end : start;
    position = inTail ? (int) (start - file.tailStart()) : 0;
    limit = inTail ? position + (int) length : 0;
  }

  private long remaining() {
    return end - offset + limit - position;
  }

  /** The next bytes, valid until this stream is used again. */
  PageBytes take(int length) throws IOException {
    requireBytes(length);
    if (limit - position < length) {
      fill(length);
    }
    position += length;
    return new PageBytes(buffer, position - length, length);
  }

  void pass(int length) {
    requireBytes(length);
    int buffered = Math.min(length, limit - position);
    position += buffered;
    offset += length - buffered;
  }

  /**
   * The same, but only valid until any stream of the file is used: a large page passes through the
   * array that all share.
   */
  PageBytes takeBriefly(int length) throws IOException {
    int kept = limit - position;
    if (length <= Math.max(kept, readAhead)) {
      return take(length);
    }
    requireBytes(length);
    int ahead = (int) Math.min(HEADER_GUESS, remaining() - length);
    byte[] shared = file.scratch(Math.addExact(length, ahead + PageBytes.SLACK));
    System.arraycopy(buffer, position, shared, 0, kept);
    file.read(offset, shared, kept, length + ahead - kept);
    offset += length + ahead - kept;
    reserve(ahead);
    System.arraycopy(shared, length, buffer, 0, ahead);
    position = 0;
    limit = ahead;
    return new PageBytes(shared, 0, length);
  }

  private void reserve(int length) {
    own = file.buffers.atLeast(own, Math.addExact(length, PageBytes.SLACK), own.length);
    buffer = own;
  }

  private void requireBytes(int length) {
    PageBytes.require(length >= 0 && length <= remaining(), "a page lies outside its column");
  }

  private void fill(int length) throws IOException {
    int kept = limit - position;
    int wanted = (int) Math.min(remaining(), Math.max((long) length + HEADER_GUESS, readAhead));
    System.arraycopy(buffer, position, buffer, 0, kept);
    reserve(wanted);
    file.read(offset, buffer, kept, wanted - kept);
    offset += wanted - kept;
    position = 0;
    limit = wanted;
  }

  long retainedBytes() {
    return own.length;
  }

  @Override
  public int read() throws IOException {
    return position < limit ? buffer[position++] & 0xFF : take(1).readByte();
  }

  @Override
  public int read(byte[] out, int at, int length) throws IOException {
    System.arraycopy(take(length).data, position - length, out, at, length);
    return length;
  }
}
