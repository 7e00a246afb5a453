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
  private final AtomicLong spareGrant = new AtomicLong();
  private long tableBytes;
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

  /** Room for hash tables, which can be refused but cannot spill once they are being probed. */
  public final class Reservation {
    private long bytes;

    /**
     * Also takes as much again, as a grant that any operator may claim. That covers arrays while
     * they grow, and then leaves room for the sort or the aggregate above the join.
     */
    public boolean tryToGrow(long newBytes) {
      if (newBytes <= bytes) {
        return true;
      }
      long more = Math.max(newBytes - bytes, GRAIN);
      if (tableBytes + more > limits.tableBytes() || !tryToAcquire(2 * more)) {
        return false;
      }
      bytes += more;
      tableBytes += more;
      spareGrant.addAndGet(more);
      notePeak();
      return true;
    }

    public void release() {
      tableBytes -= bytes;
      account.freeMemory(bytes + take(spareGrant, bytes));
      bytes = 0;
    }
  }

  public Reservation newReservation() {
    return new Reservation();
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

  public long workingBytes() {
    return workingBytes;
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

  boolean tryToStore(long bytes, long mostBytes) {
    if (storedBytes.get() + bytes > mostBytes || !tryToAcquire(bytes)) {
      return false;
    }
    storedBytes.addAndGet(bytes);
    notePeak();
    return true;
  }

  private boolean tryToAcquire(long bytes) {
    long granted = account.acquireMemory(bytes);
    if (granted < bytes) {
      account.freeMemory(granted);
    }
    return granted == bytes;
  }

  private static long take(AtomicLong grant, long most) {
    return Math.min(most, grant.getAndUpdate(left -> Math.max(0, left - most)));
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
    peakBytes = Math.max(peakBytes, workingBytes + tableBytes + storedBytes.get());
  }

  @Override
  public void close() {
    List.copyOf(stores).forEach(BlockStore::close);
    account.freeMemory(workingGrant.getAndSet(0) + spareGrant.getAndSet(0) + tableBytes);
    tableBytes = 0;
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
        freed = take(spareGrant, size);
        freed += take(workingGrant, size - freed);
        freeMemory(freed);
      }
      return freed;
    }
  }
}
