package io.lockstep.spark.columns;

import java.lang.ref.SoftReference;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.LinkedBlockingQueue;

/**
 * Blocks end to end, in arrays of one size that pass from task to task. New memory would cost a
 * page fault every few hundred rows, and the collector would copy it. Not thread-safe.
 */
final class Slabs {
  /** Small, as the collector gives a large array whole regions, which can take twice its length. */
  private static final int SLAB_BYTES = 64 << 10;

  /** At most a 32nd of the heap, which the collector takes back when it is short. */
  private static final BlockingQueue<SoftReference<byte[]>> SPARE =
      new LinkedBlockingQueue<>(
          (int) Math.min(Integer.MAX_VALUE, Runtime.getRuntime().maxMemory() / 32 / SLAB_BYTES));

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
        slabs.add(take());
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
    slabs.forEach(slab -> SPARE.offer(new SoftReference<>(slab)));
    drop();
  }

  private byte[] slabAt(long offset) {
    return slabs.get((int) (offset / SLAB_BYTES));
  }

  private static byte[] take() {
    SoftReference<byte[]> spare = SPARE.poll();
    byte[] slab = spare == null ? null : spare.get();
    return slab == null ? new byte[SLAB_BYTES] : slab;
  }
}
