package io.lockstep.spark.join;

import io.lockstep.kernels.hash.SpareArrays;
import io.lockstep.spark.columns.BatchSource;
import io.lockstep.spark.columns.Concatenated;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * Runs a chain whose lanes all come as blocks. The map tasks have sliced them already, so taking a
 * few slices at a time costs one copy of the packed bytes, and keeps each turn's tables in the
 * cache.
 */
final class SlicedJoin extends TurnJoin {
  /** For each core that the task owns. */
  private static final long CACHE_BYTES = 1536 << 10;

  /** With tables up to this many times the cache, a far larger first lane is not worth holding. */
  private static final int MODEST_TABLES = 40;

  private static final int FAR_LARGER = 4;

  /** Turns of up to this many times the cache share their memory. */
  private static final int REUSED_TABLES = 10;

  private final long cacheBytes;

  /** What the last turn used. It is dropped when no turn is about to account for it. */
  private HashJoin.@Nullable Memory shared;

  private boolean filedAll;

  SlicedJoin(Wiring wiring, List<Input> lanes) {
    super(wiring, lanes, CACHE_BYTES * wiring.workspace().task().cpus());
    cacheBytes = roomBytes;
  }

  @Override
  void fileLanes() {
    for (int lane = 1; lane < lanes.size(); lane++) {
      file(lane, shuffled(lane).blocks(), Long.MAX_VALUE);
    }
    long tables = buildBytes();
    long most = tables <= MODEST_TABLES * roomBytes ? FAR_LARGER * tables : Long.MAX_VALUE;
    filedAll = tables > roomBytes && file(0, shuffled(0).blocks(), most);
    if (!filedAll) {
      // The rest of the first lane streams past all of the tables, in one turn.
      roomBytes = tables;
    }
  }

  @Override
  JoinedRows openTurn(List<BatchSource> rows, long bytes) {
    List<Input> inputs = new ArrayList<>();
    for (int lane = 0; lane < lanes.size(); lane++) {
      BatchSource filed = shuffled(lane).toLane().apply(rows.get(lane));
      inputs.add(
          lanes
              .get(lane)
              .withSource(
                  lane > 0 || filedAll
                      ? filed
                      : new Concatenated(List.of(filed, lanes.get(0).source()))));
    }
    if (bytes > REUSED_TABLES * cacheBytes) {
      shared = null;
      return new HashJoin(wiring, inputs, 1);
    }
    shared = shared == null ? HashJoin.Memory.of(wiring, lanes, new SpareArrays()) : shared;
    return new HashJoin(wiring, inputs, shared, 1);
  }

  @Override
  public void close() {
    shared = null;
    super.close();
  }

  private Input.Shuffled shuffled(int lane) {
    return Objects.requireNonNull(lanes.get(lane).shuffled());
  }
}
