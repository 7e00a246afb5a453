package io.lockstep.kernels.combine;

import io.lockstep.kernels.keys.Keys;
import org.jspecify.annotations.Nullable;

/**
 * One link of a chain, and its current chunk of rows. A row is a position in the chunk of the stage
 * before ({@code left}) and one in this stage's own lane ({@code right}), so a stage costs the same
 * however many lanes came before. A chunk and all that it points to stay valid until {@link #next}
 * is called again. Not thread-safe.
 */
public abstract class Stage {
  protected final Positions left = new Positions();
  protected final Positions right = new Positions();
  protected int size;
  protected Keys keys;

  final @Nullable Stage previous;
  private final int index;
  private final Keys keyBuffer;
  private @Nullable Keys leftKeys;
  private @Nullable Keys rightKeys;

  protected Stage(@Nullable Stage previous, Keys kindOfKeys) {
    this.previous = previous;
    this.index = previous == null ? 0 : previous.index + 1;
    this.keyBuffer = kindOfKeys.newBuffer();
    this.keys = keyBuffer;
  }

  /** Moves to the next chunk, which has at least one row, or returns false for good. */
  public abstract boolean next();

  /** Allows chunks with gaps, since the next stage drops them. Only some stages can make any. */
  public void allowGaps() {}

  /** Null, or by row of the chunk: a negative number if the row is a gap and not a result. */
  public int @Nullable [] gaps() {
    return null;
  }

  /** How many stages come before this one. */
  public final int index() {
    return index;
  }

  public final int size() {
    return size;
  }

  /** The chunk's keys. They are gathered when first asked for, which the last stage's never are. */
  public final Keys keys() {
    if (leftKeys != null) {
      if (rightKeys != null) {
        keyBuffer.interleave(leftKeys, left.rows(), rightKeys, right.rows(), size);
        keys = keyBuffer;
      } else if (left.isIdentity()) {
        keys = leftKeys;
      } else {
        keyBuffer.gather(leftKeys, left.rows(), size);
        keys = keyBuffer;
      }
      leftKeys = null;
    }
    return keys;
  }

  /** Says where a new chunk's keys are: on the left, or on the right for rows with no left row. */
  protected final void takeKeys(Keys onLeft, @Nullable Keys onRight) {
    leftKeys = onLeft;
    rightKeys = onRight;
  }
}
