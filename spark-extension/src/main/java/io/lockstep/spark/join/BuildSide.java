package io.lockstep.spark.join;

import io.lockstep.kernels.hash.HashTable;
import io.lockstep.kernels.hash.SpareArrays;
import io.lockstep.kernels.hash.Workers;
import io.lockstep.spark.columns.Batch;
import io.lockstep.spark.columns.KeyedBatch;
import io.lockstep.spark.columns.Limits;
import io.lockstep.spark.columns.Workspace;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.List;
import java.util.concurrent.Executor;
import java.util.stream.Collectors;
import org.apache.spark.util.ThreadUtils;
import org.jspecify.annotations.Nullable;

/** The lanes of a hash join that are held in memory, and their tables. */
final class BuildSide implements AutoCloseable {
  /** Threads for tasks that own several cores. They end when they are idle. */
  private static final Executor HELPERS = ThreadUtils.newDaemonCachedThreadPool("lockstep-build");

  private final ChainTask task;
  private final Workspace workspace;
  private final Workspace.Reservation reservation;
  private final long allowance;
  private final @Nullable SpareArrays spares;
  private final List<Wiring.Lane<HashTable>> tables = new ArrayList<>();
  private List<KeyedBatch> lanes;
  private long bytes;

  /** Lanes that are sliced already may take a batch's bytes unasked, so that the join moves on. */
  BuildSide(
      ChainTask task, List<KeyedBatch> emptyLanes, @Nullable SpareArrays spares, boolean sliced) {
    this.spares = spares;
    this.task = task;
    this.lanes = new ArrayList<>(emptyLanes);
    this.workspace = task.workspace();
    this.reservation = workspace.newReservation();
    this.allowance = sliced ? workspace.limits().batchBytes() : 0;
  }

  /** What holding these rows takes, given the size of their columns. */
  static long bytesFor(long rows, long columnBytes) {
    return columnBytes + rows * HashTable.BYTES_PER_ROW;
  }

  /** Reads the lanes to their ends, or stops where memory is refused and returns false. */
  boolean tryToLoad(List<Input> inputs) {
    for (int i = 0; i < inputs.size(); i++) {
      Input input = inputs.get(i);
      KeyedBatch lane = lanes.get(i);
      long before = bytes;
      long room = workspace.limits().batchBytes() / Long.BYTES / input.types().size();
      lane.rows().reserve((int) Math.min(input.source().knownRows(), room));
      while (lane.read(input.source())) {
        workspace.checkpoint();
        bytes = before + bytesFor(lane.size(), lane.retainedBytes());
        if (Math.max(lane.retainedBytes(), (long) lane.size() * HashTable.ARRAY_BYTES_PER_ROW)
                > Limits.LARGEST_ARRAY
            || (!reservation.tryToGrow(bytes) && bytes > allowance)) {
          return false;
        }
      }
    }
    return true;
  }

  /** What the lanes take, or would have taken when they were refused. */
  long bytes() {
    return bytes;
  }

  List<Wiring.Lane<HashTable>> tables() {
    long start = System.nanoTime();
    Workers workers = new Workers(HELPERS, workspace.task().cpus(), workspace::checkpoint);
    JoinCounts counts = task.counts();
    for (KeyedBatch lane : lanes) {
      HashTable table =
          HashTable.build(
              lane.keys(), lane.size(), workers, spares == null ? new SpareArrays() : spares);
      tables.add(new Wiring.Lane<>(table, lane.rows()));
      counts.buildBytes += table.bytes() + lane.retainedBytes();
      counts.longestRun = Math.max(counts.longestRun, table.longestRun());
    }
    counts.buildNanos += System.nanoTime() - start;
    return tables;
  }

  /**
   * Hands over the rows that were read, by lane. Their memory stays reserved until this is closed.
   */
  Deque<Batch> unload() {
    Deque<Batch> rows =
        lanes.stream().map(KeyedBatch::rows).collect(Collectors.toCollection(ArrayDeque::new));
    lanes = List.of();
    return rows;
  }

  @Override
  public void close() {
    if (spares != null) {
      tables.forEach(table -> spares.discard(table.rows()));
    }
    tables.clear();
    lanes = List.of();
    reservation.release();
  }
}
