package io.lockstep.spark.scan.parquet;

import com.github.luben.zstd.ZstdDecompressCtx;
import java.io.DataInputStream;
import java.io.IOException;
import org.apache.parquet.bytes.BytesInput;
import org.apache.parquet.compression.CompressionCodecFactory;
import org.apache.parquet.hadoop.metadata.CompressionCodecName;
import org.jspecify.annotations.Nullable;
import org.xerial.snappy.Snappy;

/** Decompresses pages from array to array. The common codecs skip parquet-java's streams. */
final class Decompressor implements AutoCloseable {
  private final CompressionCodecFactory codecs;
  private @Nullable ZstdDecompressCtx zstd;

  Decompressor(CompressionCodecFactory codecs) {
    this.codecs = codecs;
  }

  /** Takes all of the input, and fills the first {@code length} bytes of the output. */
  void decompress(CompressionCodecName codec, PageBytes in, byte[] out, int length)
      throws IOException {
    int size = in.remaining();
    int start = in.take(size);
    switch (codec) {
      case SNAPPY -> {
        // The native code writes as much as the input claims, wherever that ends.
        requireLength(Snappy.uncompressedLength(in.data, start, size), length);
        Snappy.uncompress(in.data, start, size, out, 0);
      }
      case ZSTD -> {
        zstd = zstd == null ? new ZstdDecompressCtx() : zstd;
        requireLength(zstd.decompressByteArray(out, 0, length, in.data, start, size), length);
      }
      default -> {
        BytesInput page =
            codecs.getDecompressor(codec).decompress(BytesInput.from(in.data, start, size), length);
        new DataInputStream(page.toInputStream()).readFully(out, 0, length);
      }
    }
  }

  private static void requireLength(int actual, int declared) {
    PageBytes.require(actual == declared, "a page's size differs from its header's");
  }

  @Override
  public void close() {
    if (zstd != null) {
      zstd.close();
      zstd = null;
    }
    codecs.release();
  }
}
