package io.lockstep.kernels.hash;

import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Executor;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.IntConsumer;
import java.util.function.Supplier;

/**
 * The threads that build a table: the caller's, and {@code threads - 1} more from the executor.
 *
 * @param checkpoint runs on any of them after each bounded piece of work, and may throw to cancel
 */
public record Workers(Executor executor, int threads, Runnable checkpoint) {
  /** The caller's thread alone. */
  public static final Workers CALLER = new Workers(Runnable::run, 1, () -> {});

  public Workers {
    if (threads < 1) {
      throw new IllegalArgumentException("A build needs at least one thread, not " + threads);
    }
  }

  void forEach(int count, Supplier<IntConsumer> newWorker) {
    forEach(count, newWorker, () -> {});
  }

  /**
   * Deals the items {@code [0, count)} out to the threads as they become free. Each makes its own
   * worker, and the caller's has another job to do first. No thread is still at work when this
   * returns or throws.
   */
  void forEach(int count, Supplier<IntConsumer> newWorker, Runnable callersJob) {
    int used = Math.max(1, Math.min(threads, count));
    AtomicInteger next = new AtomicInteger(used);
    List<CompletableFuture<Void>> helpers = new ArrayList<>();
    try {
      for (int thread = 1; thread < used; thread++) {
        int first = thread;
        helpers.add(
            CompletableFuture.runAsync(() -> work(newWorker.get(), first, next, count), executor));
      }
      callersJob.run();
      work(newWorker.get(), 0, next, count);
    } finally {
      helpers.forEach(helper -> helper.exceptionally(failure -> null).join());
    }
    helpers.forEach(CompletableFuture::join);
  }

  private void work(IntConsumer worker, int first, AtomicInteger next, int count) {
    for (int item = first; item < count; item = next.getAndIncrement()) {
      checkpoint.run();
      worker.accept(item);
    }
  }
}
