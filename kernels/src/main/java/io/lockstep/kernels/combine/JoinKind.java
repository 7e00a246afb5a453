package io.lockstep.kernels.combine;

/** How one step joins the rows so far (the left) with one more lane (the right). */
public enum JoinKind {
  INNER,
  LEFT,
  RIGHT,
  FULL,
  SEMI,
  ANTI,
  /** Keeps each left row once. Its right position is 1 if it has a match and 0 if not. */
  EXISTENCE;

  public boolean keepsUnmatchedLeft() {
    return this == LEFT || this == FULL || this == ANTI || this == EXISTENCE;
  }

  public boolean keepsUnmatchedRight() {
    return this == RIGHT || this == FULL;
  }

  /** Whether the first match settles a left row, so that no right row is ever given out. */
  public boolean onlyTestsForMatch() {
    return this == SEMI || this == ANTI || this == EXISTENCE;
  }
}
