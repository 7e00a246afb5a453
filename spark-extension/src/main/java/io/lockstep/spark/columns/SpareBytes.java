package io.lockstep.spark.columns;

import java.lang.ref.SoftReference;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.LinkedHashMap;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * Arrays that pass from task to task. New ones would cost page faults and zeroing, and the
 * collector would copy them. They are softly held, so it takes them back when it is short.
 * Thread-safe.
 */
public final class SpareBytes {
  /** Keeps at most a 32nd of the heap. */
  public static final SpareBytes SHARED = new SpareBytes(Runtime.getRuntime().maxMemory() / 32);

  private static final int SHORTEST = 16 << 10;
  private static final int LONGEST = 2 << 20;

  /** By length, the least recently used first. No stack is empty. */
  private final Map<Integer, Deque<SoftReference<byte[]>>> stacks =
      new LinkedHashMap<>(16, 1, true);

  private final long mostBytes;
  private long bytes;

  SpareBytes(long mostBytes) {
    this.mostBytes = mostBytes;
  }

  /** An array that holds anything, and is up to a quarter longer than asked. */
  public byte[] take(int length) {
    if (!isKept(length)) {
      return new byte[length];
    }
    int step = Integer.highestOneBit(length) / 4;
    int rounded = (length + step - 1) / step * step;
    byte[] spare = pop(rounded);
    return spare == null ? new byte[rounded] : spare;
  }

  /** Takes back an array that nothing will read or write again. */
  public synchronized void give(byte[] array) {
    if (isKept(array.length)) {
      stacks
          .computeIfAbsent(array.length, length -> new ArrayDeque<>())
          .push(new SoftReference<>(array));
      bytes += array.length;
      while (bytes > mostBytes) {
        Map.Entry<Integer, Deque<SoftReference<byte[]>>> oldest =
            stacks.entrySet().iterator().next();
        pop(oldest.getKey(), oldest.getValue());
      }
    }
  }

  private static boolean isKept(int length) {
    return length >= SHORTEST && length <= LONGEST;
  }

  private synchronized byte @Nullable [] pop(int length) {
    Deque<SoftReference<byte[]>> stack = stacks.get(length);
    return stack == null ? null : pop(length, stack);
  }

  /** Does not look the stack up, which would count as a use of its length. */
  private byte @Nullable [] pop(int length, Deque<SoftReference<byte[]>> stack) {
    if (stack.size() == 1) {
      stacks.remove(length);
    }
    bytes -= length;
    return stack.pop().get();
  }
}
