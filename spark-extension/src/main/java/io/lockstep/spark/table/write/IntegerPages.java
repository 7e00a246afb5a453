package io.lockstep.spark.table.write;

import io.lockstep.spark.table.format.Io;
import java.util.Arrays;
import org.apache.parquet.bytes.ByteBufferAllocator;
import org.apache.parquet.bytes.BytesInput;
import org.apache.parquet.bytes.HeapByteBufferAllocator;
import org.apache.parquet.column.Encoding;
import org.apache.parquet.column.ParquetProperties;
import org.apache.parquet.column.values.ValuesWriter;
import org.apache.parquet.column.values.delta.DeltaBinaryPackingValuesWriterForInteger;
import org.apache.parquet.column.values.delta.DeltaBinaryPackingValuesWriterForLong;
import org.apache.parquet.column.values.plain.PlainValuesWriter;
import org.apache.parquet.compression.CompressionCodecFactory.BytesInputCompressor;

/**
 * Encodes pages of integers as bit-packed deltas, which leave the codec little to do when they are
 * read, or as PLAIN where that compresses to about the same size or less: random 64-bit values, and
 * runs of them. Every few pages both are tried.
 */
final class IntegerPages extends ValuesWriter {
  static final ByteBufferAllocator HEAP = HeapByteBufferAllocator.getInstance();

  private static final int PAGES_PER_TRIAL = 16;
  private static final double DELTA_MUST_SHRINK_TO = 0.9;

  /** Eight times Parquet's default, since a reader pays for the start of each miniblock. */
  private static final int BLOCK_VALUES = 1024;

  private static final int MINIBLOCKS = 4;
  private static final int SLAB = 1024;
  private static final int PAGE = ParquetProperties.DEFAULT_PAGE_SIZE;

  private final boolean wide;
  private final BytesInputCompressor compressor;
  private final ValuesWriter plain = new PlainValuesWriter(SLAB, PAGE, HEAP);
  private final ValuesWriter delta;
  private ValuesWriter chosen = plain;
  private long[] values = new long[16];
  private int count;
  private int pages;

  IntegerPages(boolean wide, BytesInputCompressor compressor) {
    this.wide = wide;
    this.compressor = compressor;
    delta =
        wide
            ? new DeltaBinaryPackingValuesWriterForLong(BLOCK_VALUES, MINIBLOCKS, SLAB, PAGE, HEAP)
            : new DeltaBinaryPackingValuesWriterForInteger(
                BLOCK_VALUES, MINIBLOCKS, SLAB, PAGE, HEAP);
  }

  @Override
  public void writeInteger(int value) {
    writeLong(value);
  }

  @Override
  public void writeLong(long value) {
    if (count == values.length) {
      values = Arrays.copyOf(values, count * 2);
    }
    values[count++] = value;
  }

  @Override
  public BytesInput getBytes() {
    if (count == 0) {
      chosen = plain;
      pages = 0;
    } else if (pages++ % PAGES_PER_TRIAL == 0) {
      chosen = storedSize(delta) < storedSize(plain) * DELTA_MUST_SHRINK_TO ? delta : plain;
    }
    return encode(chosen);
  }

  private long storedSize(ValuesWriter encoder) {
    return Io.unchecked(() -> compressor.compress(encode(encoder)).size());
  }

  private BytesInput encode(ValuesWriter encoder) {
    encoder.reset();
    for (int i = 0; i < count; i++) {
      if (wide) {
        encoder.writeLong(values[i]);
      } else {
        encoder.writeInteger((int) values[i]);
      }
    }
    return encoder.getBytes();
  }

  @Override
  public Encoding getEncoding() {
    return chosen.getEncoding();
  }

  @Override
  public void reset() {
    count = 0;
  }

  @Override
  public long getBufferedSize() {
    return (long) count * (wide ? Long.BYTES : Integer.BYTES);
  }

  @Override
  public long getAllocatedSize() {
    return (long) values.length * Long.BYTES + plain.getAllocatedSize() + delta.getAllocatedSize();
  }

  @Override
  public String memUsageString(String prefix) {
    return prefix + " integers " + getAllocatedSize() + " bytes";
  }

  @Override
  public void close() {
    plain.close();
    delta.close();
  }
}
