package io.lockstep.kernels.combine;

import io.lockstep.kernels.keys.Keys;
import org.jspecify.annotations.Nullable;

/**
 * One link of a chain, and its current chunk of rows in key order. A row is a position in the chunk
 * of the stage before ({@code left}) and one in this stage's own lane ({@code right}), so a stage
 * costs the same however many lanes came before. A chunk and all that it points to stay valid until
 * {@link #next} is called again. Not thread-safe.
 */
public abstract class Stage {
  protected final Positions left = new Positions();
  protected final Positions right = new Positions();
  protected int size;
  protected Keys keys;

  final @Nullable Stage previous;
  private final int index;
  private final Keys keyBuffer;

  protected Stage(@Nullable Stage previous, Keys kindOfKeys) {
    this.previous = previous;
    this.index = previous == null ? 0 : previous.index + 1;
    this.keyBuffer = kindOfKeys.newBuffer();
    this.keys = keyBuffer;
  }

  /** Moves to the next chunk, which has at least one row, or returns false for good. */
  public abstract boolean next();

  /** How many stages come before this one. */
  public final int index() {
    return index;
  }

  public final int size() {
    return size;
  }

  public final Keys keys() {
    return keys;
  }

  /** Sets the keys of a chunk in which every row has a left row. */
  protected final void takeKeys(Keys leftKeys) {
    if (left.isIdentity()) {
      keys = leftKeys;
    } else {
      keyBuffer.gather(leftKeys, left.rows(), size);
      keys = keyBuffer;
    }
  }

  /** Sets the keys of a chunk in which a row may have only a right row. */
  protected final void takeKeys(Keys leftKeys, Keys rightKeys) {
    keyBuffer.interleave(leftKeys, left.rows(), rightKeys, right.rows(), size);
    keys = keyBuffer;
  }
}
