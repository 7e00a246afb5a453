package io.lockstep.spark.columns;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * Numbered blocks of rows, in memory while Spark grants it and otherwise on disk. Spark may call
 * {@link #spill} from another thread, so memory is acquired and freed outside the lock.
 */
public final class BlockStore implements AutoCloseable {
  private static final class Block {
    final int rows;
    final int length;
    byte @Nullable [] bytes;
    SpillFile.@Nullable Extent extent;

    Block(int rows, byte[] bytes) {
      this.rows = rows;
      this.length = bytes.length;
      this.bytes = bytes;
    }
  }

  private final Workspace workspace;
  private final List<Block> blocks = new ArrayList<>();
  private @Nullable SpillFile file;
  private long heldBytes;

  public BlockStore(Workspace workspace) {
    this.workspace = workspace;
    workspace.register(this);
  }

  public synchronized int size() {
    return blocks.size();
  }

  /** Adds a range of rows as one block. */
  public void add(Batch batch, int from, int to) {
    byte[] bytes = new byte[Math.toIntExact(batch.bytes(from, to))];
    ByteBuffer out = buffer(bytes);
    for (Column column : batch.columns()) {
      column.encode(from, to, out);
    }
    Block block = new Block(to - from, bytes);
    boolean granted = workspace.tryToStore(block.length);
    synchronized (this) {
      blocks.add(block);
      if (granted) {
        heldBytes += block.length;
      } else {
        moveToDisk(block);
      }
    }
  }

  /** Appends a block's rows to as many leading columns as it has. */
  public synchronized void read(int index, Batch into) {
    Block block = blocks.get(index);
    ByteBuffer in = buffer(block.bytes != null ? block.bytes : readFromDisk(block));
    for (int ordinal = 0; in.hasRemaining(); ordinal++) {
      into.column(ordinal).decode(block.rows, in);
    }
  }

  /** Moves all blocks to disk, and returns the memory that this frees. */
  long spill() {
    synchronized (this) {
      for (int i = 0; heldBytes > 0 && i < blocks.size(); i++) {
        moveToDisk(blocks.get(i));
      }
    }
    return release();
  }

  private long release() {
    long freed;
    synchronized (this) {
      freed = heldBytes;
      heldBytes = 0;
    }
    workspace.releaseStored(freed);
    return freed;
  }

  private void moveToDisk(Block block) {
    if (block.bytes == null) {
      return;
    }
    try {
      if (file == null) {
        file = new SpillFile();
      }
      block.extent = file.append(block.bytes);
    } catch (IOException e) {
      throw new UncheckedIOException(
          "Lockstep could not spill. Check the space in spark.local.dir.", e);
    }
    workspace.countSpill(block.length, block.extent.length());
    block.bytes = null;
  }

  private byte[] readFromDisk(Block block) {
    try {
      return Objects.requireNonNull(file).read(Objects.requireNonNull(block.extent), block.length);
    } catch (IOException e) {
      throw new UncheckedIOException("Lockstep could not read back its spill file.", e);
    }
  }

  private static ByteBuffer buffer(byte[] bytes) {
    return ByteBuffer.wrap(bytes).order(ByteOrder.LITTLE_ENDIAN);
  }

  @Override
  public void close() {
    workspace.unregister(this);
    release();
    synchronized (this) {
      blocks.clear();
      if (file != null) {
        file.delete();
        file = null;
      }
    }
  }
}
