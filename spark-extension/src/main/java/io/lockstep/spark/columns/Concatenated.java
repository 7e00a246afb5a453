package io.lockstep.spark.columns;

import java.util.ArrayDeque;
import java.util.Deque;
import java.util.List;

/** Some sources, one after another. Each is closed and let go of as it ends. */
public final class Concatenated implements BatchSource {
  private final Deque<BatchSource> unread;

  public Concatenated(List<BatchSource> sources) {
    unread = new ArrayDeque<>(sources);
  }

  @Override
  public boolean read(Batch into) {
    while (!unread.isEmpty() && !unread.getFirst().read(into)) {
      unread.removeFirst().close();
    }
    return !unread.isEmpty();
  }

  @Override
  public void close() {
    unread.forEach(BatchSource::close);
  }
}
