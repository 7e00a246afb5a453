package io.lockstep.spark.columns;

import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.DataInputStream;
import java.io.File;
import java.io.IOException;
import java.io.OutputStream;
import java.io.RandomAccessFile;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import org.apache.spark.SparkEnv;
import org.apache.spark.serializer.SerializerManager;
import org.apache.spark.storage.TempLocalBlockId;
import scala.Tuple2;

/** A file in Spark's local folders, compressed and encrypted as Spark's own spills are. */
final class SpillFile {
  record Extent(long offset, int length) {}

  private final SerializerManager streams = SparkEnv.get().serializerManager();
  private final TempLocalBlockId id;
  private final File path;
  private final RandomAccessFile file;
  private long end;

  SpillFile() throws IOException {
    Tuple2<TempLocalBlockId, File> block =
        SparkEnv.get().blockManager().diskBlockManager().createTempLocalBlock();
    id = block._1();
    path = block._2();
    file = new RandomAccessFile(path, "rw");
  }

  Extent append(byte[] bytes) throws IOException {
    ByteArrayOutputStream packed = new ByteArrayOutputStream();
    try (OutputStream out = streams.wrapStream(id, packed)) {
      out.write(bytes);
    }
    file.seek(end);
    file.write(packed.toByteArray());
    Extent extent = new Extent(end, packed.size());
    end += packed.size();
    return extent;
  }

  byte[] read(Extent extent, int length) throws IOException {
    byte[] packed = new byte[extent.length()];
    file.seek(extent.offset());
    file.readFully(packed);
    byte[] bytes = new byte[length];
    try (DataInputStream in =
        new DataInputStream(streams.wrapStream(id, new ByteArrayInputStream(packed)))) {
      in.readFully(bytes);
    }
    return bytes;
  }

  void delete() {
    try {
      file.close();
      Files.deleteIfExists(path.toPath());
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }
}
