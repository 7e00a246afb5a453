package io.lockstep.kernels.hash;

import java.util.ArrayDeque;
import java.util.Arrays;
import java.util.Deque;
import org.jspecify.annotations.Nullable;

/**
 * The arrays of finished builds and of discarded tables, for later builds of about the same size.
 * New ones would miss the cache on every line. It keeps no more arrays than were in use at once.
 * Thread-safe.
 */
public final class SpareArrays {
  private final Deque<long[]> groups = new ArrayDeque<>();
  private final Deque<long[]> entries = new ArrayDeque<>();

  /** Takes over the arrays of a table that is no longer used. */
  public synchronized void discard(HashTable table) {
    groups.addAll(Arrays.asList(table.tables));
  }

  synchronized void discardEntries(long[][] batches) {
    entries.addAll(Arrays.asList(batches));
  }

  long[] emptyGroups(int rows) {
    long[] spare = take(groups, Groups.wordsFor(rows));
    if (spare == null) {
      return new long[Groups.wordsFor(rows)];
    }
    Arrays.fill(spare, 0);
    return spare;
  }

  /** They hold anything. */
  long[] entries(int rows) {
    long[] spare = take(entries, rows);
    return spare == null ? new long[rows] : spare;
  }

  /** If none fits, it drops the oldest to make room for the new one. */
  private synchronized long @Nullable [] take(Deque<long[]> spares, int length) {
    for (long[] spare : spares) {
      if (spare.length >= length && spare.length <= length + length / 4) {
        spares.remove(spare);
        return spare;
      }
    }
    spares.poll();
    return null;
  }
}
