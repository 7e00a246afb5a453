package io.lockstep.spark.columns;

import java.io.IOException;
import java.util.List;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.atomic.AtomicLong;
import org.apache.spark.TaskContext;
import org.apache.spark.memory.MemoryConsumer;
import org.apache.spark.memory.MemoryMode;

/**
 * One operator's share of a task: its limits, its account with Spark's memory manager and its spill
 * files. Closing it gives everything back.
 *
 * <p>Buffered rows live in {@link BlockStore}s, and spill when Spark refuses memory or wants it
 * back. Working buffers, which are bounded by the limits, are declared through a {@link Holding}.
 * They cannot spill, so their grant goes to an operator that would fail without it, as Spark's own
 * scans take none.
 */
public final class Workspace implements AutoCloseable {
  private static final long GRAIN = 256 << 10;

  private final TaskContext task;
  private final Limits limits;
  private final Account account;
  private final Set<BlockStore> stores = ConcurrentHashMap.newKeySet();
  private final AtomicLong storedBytes = new AtomicLong();
  private final AtomicLong spilledBytes = new AtomicLong();
  private final AtomicLong workingGrant = new AtomicLong();
  private long workingBytes;
  private long workingAsked;
  private long peakBytes;

  public Workspace(TaskContext task, Limits limits) {
    this.task = task;
    this.limits = limits;
    this.account = new Account(task);
  }

  /** The size of one owner's working buffers. */
  public final class Holding {
    private long bytes;

    public void update(long newBytes) {
      workingBytes += newBytes - bytes;
      bytes = newBytes;
      if (workingBytes > workingAsked) {
        long more = workingBytes - workingAsked + GRAIN;
        workingAsked += more;
        workingGrant.addAndGet(account.acquireMemory(more));
      }
      notePeak();
    }
  }

  public Holding newHolding() {
    return new Holding();
  }

  public Limits limits() {
    return limits;
  }

  public TaskContext task() {
    return task;
  }

  /** Throws if the task has been killed. */
  public void checkpoint() {
    task.killTaskIfInterrupted();
  }

  /** Whether the working buffers should stop growing where they have a choice. */
  public boolean isShortOfMemory() {
    return workingBytes > Math.min(workingGrant.get(), 32 * limits.batchBytes());
  }

  public long peakBytes() {
    return peakBytes;
  }

  public long spilledBytes() {
    return spilledBytes.get();
  }

  void register(BlockStore store) {
    stores.add(store);
  }

  void unregister(BlockStore store) {
    stores.remove(store);
  }

  boolean tryToStore(long bytes) {
    if (storedBytes.get() + bytes > limits.spillBytes()) {
      return false;
    }
    long granted = account.acquireMemory(bytes);
    if (granted < bytes) {
      account.freeMemory(granted);
      return false;
    }
    storedBytes.addAndGet(bytes);
    notePeak();
    return true;
  }

  void releaseStored(long bytes) {
    storedBytes.addAndGet(-bytes);
    account.freeMemory(bytes);
  }

  void countSpill(long memoryBytes, long diskBytes) {
    spilledBytes.addAndGet(memoryBytes);
    task.taskMetrics().incMemoryBytesSpilled(memoryBytes);
    task.taskMetrics().incDiskBytesSpilled(diskBytes);
  }

  private void notePeak() {
    peakBytes = Math.max(peakBytes, workingBytes + storedBytes.get());
  }

  @Override
  public void close() {
    List.copyOf(stores).forEach(BlockStore::close);
    account.freeMemory(workingGrant.getAndSet(0));
  }

  private final class Account extends MemoryConsumer {
    Account(TaskContext task) {
      super(task.taskMemoryManager(), MemoryMode.ON_HEAP);
    }

    @Override
    public long spill(long size, MemoryConsumer trigger) throws IOException {
      long freed = 0;
      for (BlockStore store : stores) {
        freed += freed < size ? store.spill() : 0;
      }
      if (freed == 0 && trigger != this) {
        freed = Math.min(size, workingGrant.get());
        workingGrant.addAndGet(-freed);
        freeMemory(freed);
      }
      return freed;
    }
  }
}
