package io.lockstep.kernels.hash;

import java.util.ArrayDeque;
import java.util.Arrays;
import java.util.Deque;
import java.util.function.ToIntFunction;
import org.jspecify.annotations.Nullable;

/**
 * The arrays of finished builds and of discarded tables, for later builds of about the same size.
 * New ones would miss the cache on every line. It keeps no more arrays than were in use at once.
 * Those that it gives out hold anything. Thread-safe.
 */
public final class SpareArrays {
  private final Deque<long[]> groups = new ArrayDeque<>();
  private final Deque<Entries> entries = new ArrayDeque<>();
  private final Deque<DistinctInserts> inserts = new ArrayDeque<>();

  /** Takes over the arrays of a table that is no longer used. */
  public synchronized void discard(HashTable table) {
    groups.add(table.groups.words);
  }

  synchronized void discardEntries(Entries[] batches) {
    entries.addAll(Arrays.asList(batches));
  }

  synchronized void discardInserts(DistinctInserts spare) {
    inserts.push(spare);
  }

  synchronized DistinctInserts inserts() {
    return inserts.isEmpty() ? new DistinctInserts() : inserts.pop();
  }

  long[] words(int length) {
    long[] spare = take(groups, length, words -> words.length);
    return spare == null ? new long[length] : spare;
  }

  Entries entries(int rows) {
    Entries spare = take(entries, rows, batch -> batch.rows.length);
    return spare == null ? new Entries(rows) : spare;
  }

  /** If none fits, it drops the oldest to make room for the new one. */
  private synchronized <T> @Nullable T take(Deque<T> spares, int length, ToIntFunction<T> lengths) {
    for (T spare : spares) {
      int surplus = lengths.applyAsInt(spare) - length;
      if (surplus >= 0 && surplus <= length / 4) {
        spares.remove(spare);
        return spare;
      }
    }
    spares.poll();
    return null;
  }
}
