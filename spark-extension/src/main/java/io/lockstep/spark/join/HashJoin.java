package io.lockstep.spark.join;

import io.lockstep.kernels.hash.SpareArrays;
import io.lockstep.kernels.keys.Apart;
import io.lockstep.spark.columns.Column;
import io.lockstep.spark.columns.KeyedBatch;
import java.util.List;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * Runs a chain by streaming its first lane past a hash table of each other lane. If the tables are
 * refused their memory, it hands all lanes to a {@link SpilledJoin}.
 */
final class HashJoin implements JoinedRows {
  /**
   * What a later turn can take over: the probe side, a batch for each table and, unless that is
   * null, a place for the tables' arrays.
   */
  record Memory(ProbeSide first, List<KeyedBatch> batches, @Nullable SpareArrays spares) {
    static Memory of(Wiring wiring, List<Input> lanes, @Nullable SpareArrays spares) {
      return new Memory(
          new ProbeSide(wiring, lanes.get(0)),
          lanes.stream().skip(1).map(Input::newBatch).toList(),
          spares);
    }
  }

  private final Wiring wiring;
  private final List<Input> lanes;
  private final int depth;
  private final BuildSide build;

  /** Null once this is closed, as it points to the tables. */
  private @Nullable ProbeSide first;

  private @Nullable JoinedRows rows;

  /** The depth is how often these rows have been sliced already. */
  HashJoin(Wiring wiring, List<Input> lanes, int depth) {
    this(wiring, lanes, Memory.of(wiring, lanes, null), depth);
  }

  HashJoin(Wiring wiring, List<Input> lanes, Memory memory, int depth) {
    memory.batches.forEach(KeyedBatch::clear);
    this.wiring = wiring;
    this.lanes = lanes;
    this.depth = depth;
    this.first = memory.first;
    this.build = new BuildSide(wiring.task(), memory.batches, memory.spares, depth > 0);
  }

  @Override
  public int next() {
    ProbeSide probe = first;
    if (rows == null && probe != null) {
      rows = Apart.get(() -> open(probe));
    }
    int count = rows == null ? 0 : rows.next();
    if (count == 0) {
      close();
    }
    return count;
  }

  private JoinedRows open(ProbeSide probe) {
    return build.tryToLoad(lanes.subList(1, lanes.size()))
        ? probe.join(lanes.get(0).source(), build.tables())
        : new SpilledJoin(wiring, lanes, build, depth);
  }

  @Override
  public Column[] columns() {
    return Objects.requireNonNull(rows).columns();
  }

  @Override
  public void close() {
    if (rows != null) {
      rows.close();
      rows = null;
    }
    if (first != null) {
      first.release();
      first = null;
    }
    build.close();
    lanes.forEach(lane -> lane.source().close());
  }
}
