package io.lockstep.spark.join;

import io.lockstep.spark.columns.BatchSource;
import java.util.List;
import java.util.Objects;
import java.util.stream.IntStream;

/**
 * Runs a chain whose lanes all come as blocks. The map tasks have sliced them already, so taking a
 * few slices at a time costs one copy of the packed bytes, and keeps each turn's tables in the
 * cache.
 */
final class SlicedJoin extends TurnJoin {
  private static final long CACHE_BYTES = 4 << 20;

  private boolean streamsFirstLane;

  SlicedJoin(Wiring wiring, List<Input> lanes) {
    super(wiring, lanes, CACHE_BYTES);
  }

  @Override
  void fileLanes() {
    for (int lane = 1; lane < lanes.size(); lane++) {
      file(lane, shuffled(lane).blocks());
    }
    streamsFirstLane = buildBytes() <= roomBytes;
    if (!streamsFirstLane) {
      file(0, shuffled(0).blocks());
    }
  }

  @Override
  JoinedRows openTurn(List<BatchSource> rows, long bytes) {
    List<Input> inputs =
        IntStream.range(0, lanes.size())
            .mapToObj(
                lane ->
                    lane == 0 && streamsFirstLane
                        ? lanes.get(0)
                        : lanes.get(lane).withSource(shuffled(lane).toLane().apply(rows.get(lane))))
            .toList();
    return new HashJoin(wiring, inputs, 1);
  }

  private Input.Shuffled shuffled(int lane) {
    return Objects.requireNonNull(lanes.get(lane).shuffled());
  }
}
