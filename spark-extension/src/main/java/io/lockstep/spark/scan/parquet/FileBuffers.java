package io.lockstep.spark.scan.parquet;

import io.lockstep.spark.columns.SpareBytes;
import java.util.Collections;
import java.util.IdentityHashMap;
import java.util.Set;

/** The arrays of one open file, which later files get when it is closed. */
final class FileBuffers {
  private final Set<byte[]> lent = Collections.newSetFromMap(new IdentityHashMap<>());
  private final Thread opener = Thread.currentThread();

  /** A thread that feeds a Python worker may still be reading when its task ends. */
  private volatile boolean usedByOthers;

  private volatile boolean closed;

  /** That array, or a longer one that starts with its first {@code kept} bytes. */
  byte[] atLeast(byte[] array, int length, int kept) {
    if (array.length >= length) {
      return array;
    }
    byte[] longer = SpareBytes.SHARED.take(length);
    System.arraycopy(array, 0, longer, 0, kept);
    lent.remove(array);
    lent.add(longer);
    return longer;
  }

  /** Must come before each read from the arrays or into them. */
  void use() {
    if (isOtherThread()) {
      usedByOthers = true;
    }
    if (closed) {
      throw new IllegalStateException("The file is closed.");
    }
  }

  void close() {
    closed = true;
    if (!isOtherThread() && !usedByOthers) {
      lent.forEach(SpareBytes.SHARED::give);
      lent.clear();
    }
  }

  private boolean isOtherThread() {
    return !Thread.currentThread().equals(opener);
  }
}
