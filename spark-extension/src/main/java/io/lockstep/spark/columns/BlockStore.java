package io.lockstep.spark.columns;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * Numbered blocks of rows, in memory while Spark grants it and otherwise on disk. Spark may call
 * {@link #spill} from another thread, so memory is acquired and freed outside the lock.
 */
public final class BlockStore implements AutoCloseable {
  private static final class Stored {
    /** The collector gives a large array whole regions, which can take twice its length. */
    static final int PIECE_BYTES = 64 << 10;

    static final int OVERHEAD_BYTES = 80;

    final int rows;
    final int length;
    byte @Nullable [][] pieces;
    SpillFile.@Nullable Extent extent;

    Stored(Block block) {
      rows = block.rows();
      length = block.length();
    }

    void hold(Block block) {
      byte[][] copies = new byte[(length + PIECE_BYTES - 1) / PIECE_BYTES][];
      for (int i = 0; i < copies.length; i++) {
        int from = i * PIECE_BYTES;
        copies[i] =
            Arrays.copyOfRange(
                block.data,
                block.start + from,
                block.start + from + Math.min(PIECE_BYTES, length - from));
      }
      pieces = copies;
    }

    byte[] joined(byte[][] parts) {
      if (parts.length == 1) {
        return parts[0];
      }
      ByteBuffer whole = ByteBuffer.allocate(length);
      Arrays.stream(parts).forEach(whole::put);
      return whole.array();
    }

    long heapBytes() {
      return (long) length + OVERHEAD_BYTES;
    }
  }

  private static final long MOST_SURPLUS = 256 << 10;

  private final BlockWriter writer = new BlockWriter();
  private final BlockReader reader = new BlockReader();
  private final Workspace workspace;
  private final long mostBytes;
  private final List<Stored> blocks = new ArrayList<>();
  private @Nullable SpillFile file;

  /** What Spark has granted, and the part of it that no block takes yet. */
  private long heldBytes;

  private long unusedBytes;

  public BlockStore(Workspace workspace) {
    this(workspace, workspace.limits().spillBytes());
  }

  /** It spills once all of the workspace's stores hold that many bytes. */
  public BlockStore(Workspace workspace, long mostBytes) {
    this.mostBytes = mostBytes;
    this.workspace = workspace;
    workspace.register(this);
  }

  public synchronized int size() {
    return blocks.size();
  }

  /** Adds a range of rows as one block. */
  public void add(Batch batch, int from, int to) {
    add(writer.encode(batch, from, to, 0));
  }

  /** Adds a copy of a block. */
  public void add(Block encoded) {
    Stored block = new Stored(encoded);
    if (tryToHold(block, encoded, 0)) {
      return;
    }
    long asked = block.heapBytes() + surplus();
    if (!workspace.tryToStore(asked, mostBytes) || !tryToHold(block, encoded, asked)) {
      synchronized (this) {
        blocks.add(block);
        write(block, encoded.toBytes());
      }
    }
  }

  /** Asking Spark takes locks, so a store that has grown asks for several blocks at a time. */
  private synchronized long surplus() {
    return Math.min(MOST_SURPLUS, heldBytes / 16);
  }

  private synchronized boolean tryToHold(Stored block, Block encoded, long granted) {
    heldBytes += granted;
    unusedBytes += granted;
    if (unusedBytes < block.heapBytes()) {
      return false;
    }
    unusedBytes -= block.heapBytes();
    blocks.add(block);
    block.hold(encoded);
    return true;
  }

  /** Appends a block's rows to as many leading columns as it has. */
  public void read(int index, Batch into) {
    reader.decode(get(index), into);
  }

  private synchronized Block get(int index) {
    Stored block = blocks.get(index);
    return new Block(
        block.pieces != null ? block.joined(block.pieces) : readFromDisk(block), 0, block.length);
  }

  /** The rows of some blocks, in that order. Closing the source leaves the store open. */
  public BatchSource source(int[] indexes, Limits limits) {
    return new BatchSource() {
      private int next;

      @Override
      public boolean read(Batch into) {
        return reader.read(() -> next < indexes.length ? get(indexes[next++]) : null, into, limits);
      }

      @Override
      public long knownRows() {
        return rowsIn(indexes);
      }
    };
  }

  private synchronized long rowsIn(int[] indexes) {
    return Arrays.stream(indexes).mapToLong(index -> blocks.get(index).rows).sum();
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
      unusedBytes = 0;
    }
    workspace.releaseStored(freed);
    return freed;
  }

  private void moveToDisk(Stored block) {
    if (block.pieces != null) {
      write(block, block.joined(block.pieces));
      block.pieces = null;
    }
  }

  private void write(Stored block, byte[] bytes) {
    try {
      if (file == null) {
        file = new SpillFile();
      }
      block.extent = file.append(bytes);
    } catch (IOException e) {
      throw new UncheckedIOException(
          "Lockstep could not spill. Check the space in spark.local.dir.", e);
    }
    workspace.countSpill(block.length, block.extent.length());
  }

  private byte[] readFromDisk(Stored block) {
    try {
      return Objects.requireNonNull(file).read(Objects.requireNonNull(block.extent), block.length);
    } catch (IOException e) {
      throw new UncheckedIOException("Lockstep could not read back its spill file.", e);
    }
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
