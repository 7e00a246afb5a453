package io.lockstep.spark.join;

import io.lockstep.kernels.merge.Lane;
import io.lockstep.kernels.merge.MergeChain;
import io.lockstep.spark.columns.BatchSource;
import io.lockstep.spark.columns.Column;
import io.lockstep.spark.columns.Workspace;
import io.lockstep.spark.sort.Order;
import io.lockstep.spark.sort.SortedSource;
import java.util.List;

/** Runs a chain as a merge, and first sorts the lanes that need it. */
final class MergeJoin implements JoinedRows {
  private final List<BufferedLane> lanes;
  private final Gather gather;
  private final JoinCounts counts;

  MergeJoin(Wiring wiring, List<Input> inputs) {
    Workspace workspace = wiring.workspace();
    lanes =
        inputs.stream()
            .map(input -> new BufferedLane(inOrder(input, workspace), input.newBatch(), workspace))
            .toList();
    gather =
        wiring.gather(
            new MergeChain(lanes.get(0), workspace.limits().batchRows(), workspace::checkpoint),
            lanes.get(0).batch(),
            lanes.stream().skip(1).map(lane -> new Wiring.Lane<Lane>(lane, lane.batch())).toList());
    counts = wiring.task().counts();
  }

  private static BatchSource inOrder(Input input, Workspace workspace) {
    return input.sorted()
        ? input.source()
        : new SortedSource(new Order(input.types(), input.key(), workspace), input.source());
  }

  @Override
  public int next() {
    return gather.next();
  }

  @Override
  public Column[] columns() {
    return gather.columns();
  }

  @Override
  public void close() {
    gather.close();
    for (BufferedLane lane : lanes) {
      counts.longestRun = Math.max(counts.longestRun, lane.longestRun());
      lane.close();
    }
  }
}
