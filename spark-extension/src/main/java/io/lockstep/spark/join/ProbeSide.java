package io.lockstep.spark.join;

import io.lockstep.kernels.combine.KeyStream;
import io.lockstep.kernels.hash.HashChain;
import io.lockstep.kernels.hash.HashTable;
import io.lockstep.kernels.keys.Keys;
import io.lockstep.spark.columns.BatchSource;
import io.lockstep.spark.columns.KeyedBatch;
import io.lockstep.spark.columns.Workspace;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * The first lane of a hash join, and the steps that take it past the tables. They can serve one
 * turn after another, as new buffers for each would push its tables out of the cache.
 */
final class ProbeSide implements KeyStream {
  private record Steps(HashChain kernel, Gather gather) {}

  private final Wiring wiring;
  private final KeyedBatch batch;
  private final Workspace.Holding holding;
  private BatchSource source;
  private @Nullable Steps steps;

  ProbeSide(Wiring wiring, Input lane) {
    this.wiring = wiring;
    this.batch = lane.newBatch();
    this.holding = wiring.workspace().newHolding();
    this.source = lane.source();
  }

  /** Any turn before must have ended, and have had its tables on the same batches. */
  JoinedRows join(BatchSource rows, List<Wiring.Lane<HashTable>> tables) {
    source = rows;
    batch.clear();
    if (steps == null) {
      Workspace workspace = wiring.workspace();
      HashChain kernel = new HashChain(this, workspace.limits().batchRows(), workspace::checkpoint);
      steps = new Steps(kernel, wiring.gather(kernel, batch.rows(), tables));
    } else {
      steps.kernel.restart(tables.stream().map(Wiring.Lane::rows).toList());
    }
    return steps.gather;
  }

  /** Gives up its account of memory, until the next turn. */
  void release() {
    holding.update(0);
  }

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
