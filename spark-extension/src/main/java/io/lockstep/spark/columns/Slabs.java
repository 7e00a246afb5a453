package io.lockstep.spark.columns;

import java.util.ArrayList;
import java.util.List;

/** Blocks end to end, in arrays of one size that pass from task to task. Not thread-safe. */
final class Slabs {
  /** Small, as the collector gives a large array whole regions, which can take twice its length. */
  private static final int SLAB_BYTES = 64 << 10;

  private final List<byte[]> slabs = new ArrayList<>();
  private long end;

  /** The size of the arrays that would hold so many bytes. */
  static long bytesFor(long length) {
    return (length + SLAB_BYTES - 1) / SLAB_BYTES * SLAB_BYTES;
  }

  /** Where the next block goes. */
  long end() {
    return end;
  }

  void add(Block block) {
    for (int done = 0, step; done < block.length(); done += step, end += step) {
      int at = (int) (end % SLAB_BYTES);
      if (at == 0) {
        slabs.add(SpareBytes.SHARED.take(SLAB_BYTES));
      }
      step = Math.min(block.length() - done, SLAB_BYTES - at);
      System.arraycopy(block.data, block.start + done, slabAt(end), at, step);
    }
  }

  /** Valid until {@link #passOn}. */
  Block get(long offset, int length) {
    if (offset % SLAB_BYTES + length <= SLAB_BYTES) {
      return new Block(slabAt(offset), (int) (offset % SLAB_BYTES), length);
    }
    byte[] joined = new byte[length];
    for (int done = 0, step; done < length; done += step) {
      int at = (int) ((offset + done) % SLAB_BYTES);
      step = Math.min(length - done, SLAB_BYTES - at);
      System.arraycopy(slabAt(offset + done), at, joined, done, step);
    }
    return new Block(joined, 0, length);
  }

  /** Leaves the arrays to the collector, so a block that is still being read stays whole. */
  void drop() {
    slabs.clear();
    end = 0;
  }

  /** Lets others overwrite the arrays. */
  void passOn() {
    slabs.forEach(SpareBytes.SHARED::give);
    drop();
  }

  private byte[] slabAt(long offset) {
    return slabs.get((int) (offset / SLAB_BYTES));
  }
}
