package io.lockstep.spark.join;

import io.lockstep.kernels.combine.KeyStream;
import io.lockstep.kernels.hash.HashChain;
import io.lockstep.kernels.hash.SpareArrays;
import io.lockstep.kernels.keys.Apart;
import io.lockstep.kernels.keys.Keys;
import io.lockstep.spark.columns.BatchSource;
import io.lockstep.spark.columns.Column;
import io.lockstep.spark.columns.KeyedBatch;
import io.lockstep.spark.columns.Workspace;
import java.util.List;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * Runs a chain by streaming its first lane past a hash table of each other lane. If the tables are
 * refused their memory, it hands all lanes to a {@link SpilledJoin}.
 */
final class HashJoin implements JoinedRows {
  /** A batch for each lane, and where the tables' arrays go if a later turn can use them. */
  record Memory(List<KeyedBatch> batches, @Nullable SpareArrays spares) {
    static Memory of(List<Input> lanes, @Nullable SpareArrays spares) {
      return new Memory(lanes.stream().map(Input::newBatch).toList(), spares);
    }
  }

  private final Wiring wiring;
  private final List<Input> lanes;
  private final int depth;
  private final BuildSide build;
  private final Streamed first;
  private @Nullable JoinedRows rows;
  private boolean closed;

  /** The depth is how often these rows have been sliced already. */
  HashJoin(Wiring wiring, List<Input> lanes, int depth) {
    this(wiring, lanes, Memory.of(lanes, null), depth);
  }

  HashJoin(Wiring wiring, List<Input> lanes, Memory memory, int depth) {
    List<KeyedBatch> batches = memory.batches;
    batches.forEach(KeyedBatch::clear);
    this.wiring = wiring;
    this.lanes = lanes;
    this.depth = depth;
    this.first =
        new Streamed(lanes.get(0).source(), batches.get(0), wiring.workspace().newHolding());
    this.build =
        new BuildSide(wiring.task(), batches.subList(1, batches.size()), memory.spares, depth > 0);
  }

  @Override
  public int next() {
    if (rows == null && !closed) {
      rows = Apart.get(this::open);
    }
    int count = rows == null ? 0 : rows.next();
    if (count == 0) {
      close();
    }
    return count;
  }

  private JoinedRows open() {
    if (!build.tryToLoad(lanes.subList(1, lanes.size()))) {
      return new SpilledJoin(wiring, lanes, build, depth);
    }
    Workspace workspace = wiring.workspace();
    return wiring.gather(
        new HashChain(first, workspace.limits().batchRows(), workspace::checkpoint),
        first.batch.rows(),
        build.tables());
  }

  @Override
  public Column[] columns() {
    return Objects.requireNonNull(rows).columns();
  }

  @Override
  public void close() {
    closed = true;
    if (rows != null) {
      rows.close();
      rows = null;
    }
    first.holding.update(0);
    build.close();
    lanes.forEach(lane -> lane.source().close());
  }

  private record Streamed(BatchSource source, KeyedBatch batch, Workspace.Holding holding)
      implements KeyStream {
    @Override
    public Keys keys() {
      return batch.keys();
    }

    @Override
    public int size() {
      return batch.size();
    }

    @Override
    public boolean advance(int dropped) {
      batch.dropFirst(dropped);
      holding.update(batch.retainedBytes());
      return batch.read(source);
    }
  }
}
