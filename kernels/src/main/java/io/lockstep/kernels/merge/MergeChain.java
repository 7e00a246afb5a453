package io.lockstep.kernels.merge;

import io.lockstep.kernels.combine.Condition;
import io.lockstep.kernels.combine.JoinKind;
import io.lockstep.kernels.combine.RowFunction;
import io.lockstep.kernels.combine.RowStage;
import io.lockstep.kernels.combine.Stage;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Builds a left-deep chain of joins on one key, a stage at a time. Pull chunks from {@link #top},
 * and turn them into positions in the lanes with a {@link io.lockstep.kernels.combine.Resolver}.
 */
public final class MergeChain {
  private final Matcher matcher = new Matcher();
  private final int batchRows;
  private final Runnable checkpoint;
  private Stage top;

  /** The checkpoint runs after each bounded piece of work, and may throw to cancel the join. */
  public MergeChain(Lane first, int batchRows, Runnable checkpoint) {
    this.top = new FirstLane(first);
    this.batchRows = batchRows;
    this.checkpoint = checkpoint;
  }

  /** The last stage that was added. */
  public Stage top() {
    return top;
  }

  /** Joins one more lane on the chain's key. */
  public void join(JoinKind kind, Lane lane) {
    join(kind, lane, List.of(), null);
  }

  /**
   * Joins one more lane on a key that an outer join may have padded.
   *
   * @param keySources sets of stage indexes: a row's key counts as NULL unless, in each set, some
   *     stage gave it a row
   */
  public void join(
      JoinKind kind, Lane lane, List<int[]> keySources, @Nullable Condition condition) {
    PaddedKeys paddedKeys = new PaddedKeys(top, keySources);
    top = new MergeStep(top, lane, kind, paddedKeys, condition, matcher, batchRows, checkpoint);
  }

  /** Filters the rows so far, or computes columns from them. */
  public void apply(RowFunction function) {
    top = new RowStage(top, function);
  }
}
