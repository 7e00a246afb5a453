package io.lockstep.spark.columns;

import java.io.IOException;
import java.io.UncheckedIOException;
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
    static final int OVERHEAD_BYTES = 48;

    final int rows;
    final int length;

    /** In the slabs, until it has an extent. */
    long offset;

    SpillFile.@Nullable Extent extent;

    Stored(Block block) {
      rows = block.rows();
      length = block.length();
    }
  }

  /** Asking Spark takes locks, so it asks for the overhead of many blocks at a time. */
  private static final long SURPLUS_BYTES = 64 * Stored.OVERHEAD_BYTES;

  private final BlockWriter writer = new BlockWriter();
  private final BlockReader reader = new BlockReader();
  private final Workspace workspace;
  private final long mostBytes;
  private final List<Stored> blocks = new ArrayList<>();
  private final Slabs slabs = new Slabs();
  private @Nullable SpillFile file;

  /** What Spark has granted. */
  private long heldBytes;

  private int heldBlocks;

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
    long asked = Slabs.bytesFor(block.length) + SURPLUS_BYTES;
    if (!workspace.tryToStore(asked, mostBytes) || !tryToHold(block, encoded, asked)) {
      synchronized (this) {
        write(block, encoded.toBytes());
        blocks.add(block);
      }
    }
  }

  private synchronized boolean tryToHold(Stored block, Block encoded, long granted) {
    heldBytes += granted;
    if (Slabs.bytesFor(slabs.end() + block.length) + (heldBlocks + 1L) * Stored.OVERHEAD_BYTES
        > heldBytes) {
      return false;
    }
    heldBlocks++;
    blocks.add(block);
    block.offset = slabs.end();
    slabs.add(encoded);
    return true;
  }

  /** Appends a block's rows to as many leading columns as it has. */
  public void read(int index, Batch into) {
    reader.decode(get(index), into);
  }

  private synchronized Block get(int index) {
    Stored block = blocks.get(index);
    return block.extent == null
        ? slabs.get(block.offset, block.length)
        : new Block(readFromDisk(block.extent, block.length), 0, block.length);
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
    long freed;
    synchronized (this) {
      for (int i = 0; heldBlocks > 0; i++) {
        Stored block = blocks.get(i);
        if (block.extent == null) {
          write(block, get(i).toBytes());
          heldBlocks--;
        }
      }
      slabs.drop();
      freed = takeGrant();
    }
    workspace.releaseStored(freed);
    return freed;
  }

  private long takeGrant() {
    long granted = heldBytes;
    heldBytes = 0;
    return granted;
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

  private byte[] readFromDisk(SpillFile.Extent extent, int length) {
    try {
      return Objects.requireNonNull(file).read(extent, length);
    } catch (IOException e) {
      throw new UncheckedIOException("Lockstep could not read back its spill file.", e);
    }
  }

  @Override
  public void close() {
    workspace.unregister(this);
    long freed;
    SpillFile spilled;
    synchronized (this) {
      blocks.clear();
      heldBlocks = 0;
      slabs.passOn();
      freed = takeGrant();
      spilled = file;
      file = null;
    }
    workspace.releaseStored(freed);
    if (spilled != null) {
      spilled.delete();
    }
  }
}
