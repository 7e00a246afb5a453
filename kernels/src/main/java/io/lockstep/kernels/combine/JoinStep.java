package io.lockstep.kernels.combine;

import io.lockstep.kernels.keys.Apart;
import io.lockstep.kernels.keys.Keys;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Joins the chunks of a chain with one more lane. A subclass finds the matches of each window. */
public abstract class JoinStep extends Stage {
  /** What a step needs besides its lane; see {@link JoinChain#join}. */
  public record Setup(
      Stage input,
      JoinKind kind,
      List<int[]> keySources,
      @Nullable Condition condition,
      int batchRows,
      Runnable checkpoint) {
    public Setup withCondition(Condition other) {
      return new Setup(input, kind, keySources, other, batchRows, checkpoint);
    }
  }

  protected final Stage input;
  protected final JoinKind kind;
  protected final @Nullable Condition condition;
  protected final Keys rightKeys;
  protected final Runnable checkpoint;
  protected final Window window = new Window();
  protected final Matches matches = new Matches();
  protected final Combiner combiner;

  private final PaddedKeys paddedKeys;
  private boolean leftEnded;

  protected JoinStep(Setup setup, Keys rightKeys) {
    super(setup.input, rightKeys);
    this.input = setup.input;
    this.kind = setup.kind;
    this.condition = setup.condition;
    this.rightKeys = rightKeys;
    this.checkpoint = setup.checkpoint;
    this.paddedKeys = new PaddedKeys(input, setup.keySources);
    this.combiner = new Combiner(kind, condition, window, matches, setup.batchRows);
  }

  /**
   * Sets the next window and its matches, and calls {@link #combine}; or returns false for good.
   */
  protected abstract boolean openWindow();

  @Override
  public boolean next() {
    do {
      checkpoint.run();
      if (!combiner.isBusy() && !openWindow()) {
        size = 0;
        return false;
      }
      size = Apart.get(() -> combiner.resume(left, right));
    } while (size == 0);
    takeKeys(input.keys(), kind.keepsUnmatchedRight() ? rightKeys : null);
    return true;
  }

  /** Lets {@link #pullLeft} go back to an input that has ended. */
  protected final void reopenLeft() {
    leftEnded = false;
  }

  /** Moves the input to its next chunk, if it has one. */
  protected final boolean pullLeft() {
    leftEnded = leftEnded || !input.next();
    if (leftEnded) {
      return false;
    }
    paddedKeys.startChunk();
    if (condition != null) {
      condition.startChunk();
    }
    return true;
  }

  /** Whether an earlier step has left the row with no key to match. */
  protected final boolean isPadded(int leftRow) {
    return paddedKeys.isPadded(leftRow);
  }

  protected final void combine() {
    paddedKeys.unmatch(matches.first, window.leftFrom, window.leftTo);
    combiner.open();
  }
}
