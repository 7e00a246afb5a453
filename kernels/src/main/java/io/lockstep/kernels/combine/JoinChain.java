package io.lockstep.kernels.combine;

import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Builds a left-deep chain of joins on one key, a stage at a time. Pull chunks from {@link #top},
 * and turn them into positions in the lanes with a {@link Resolver}.
 *
 * @param <L> the form in which the chain takes each lane after the first
 */
public abstract class JoinChain<L> {
  private final int batchRows;
  private final Runnable checkpoint;
  private Stage top;

  /** The checkpoint runs after each bounded piece of work, and may throw to cancel the join. */
  protected JoinChain(KeyStream first, int batchRows, Runnable checkpoint) {
    this.top = new FirstLane(first);
    this.batchRows = batchRows;
    this.checkpoint = checkpoint;
  }

  protected abstract JoinStep newStep(JoinStep.Setup setup, L lane);

  /** The last stage that was added. */
  public final Stage top() {
    return top;
  }

  /** Joins one more lane on the chain's key. */
  public final void join(JoinKind kind, L lane) {
    join(kind, lane, List.of(), null);
  }

  /**
   * Joins one more lane on a key that an outer join may have padded.
   *
   * @param keySources sets of stage indexes: a row's key counts as NULL unless, in each set, some
   *     stage gave it a row
   */
  public final void join(
      JoinKind kind, L lane, List<int[]> keySources, @Nullable Condition condition) {
    if (kind == JoinKind.INNER || kind == JoinKind.SEMI) {
      top.allowGaps();
    }
    top =
        newStep(new JoinStep.Setup(top, kind, keySources, condition, batchRows, checkpoint), lane);
  }

  /** Filters the rows so far, or computes columns from them. */
  public final void apply(RowFunction function) {
    top = new RowStage(top, function);
  }
}
