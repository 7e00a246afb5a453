package io.lockstep.kernels.combine;

/** For a range of left rows, the runs of right rows with the same key. */
public final class Matches {
  /** By left row: the first right row with its key, or -1. */
  public int[] first = new int[0];

  /** By left row: the first right row that is not below it. Only where the right side is kept. */
  public int[] place = new int[0];

  /** By right row: where its run ends. Only if {@link #longRuns}. */
  public int[] runEnd = new int[0];

  /** False if every matched run has one row. */
  public boolean longRuns;
}
