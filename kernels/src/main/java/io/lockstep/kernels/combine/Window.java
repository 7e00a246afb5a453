package io.lockstep.kernels.combine;

/** The rows that a {@link Combiner} joins in one go. One instance is reused. */
public final class Window {
  public int leftFrom;
  public int leftTo;
  public int rightFrom;
  public int rightTo;

  /** No later left row can match the right rows in {@code [rightFrom, rightSettled)}. */
  public int rightSettled;

  /** The number in the whole lane of the right row at position 0. */
  public long rightBase;

  /** The number in the whole lane of the first right row that a later window may hold again. */
  public long firstUnsettled;

  /** Whether the one left row has more of its run to meet, in the next window. */
  public boolean runContinues;
}
