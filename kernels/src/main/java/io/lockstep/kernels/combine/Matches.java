package io.lockstep.kernels.combine;

import io.lockstep.kernels.keys.Buffers;

/** For a range of left rows, the runs of right rows with the same key. */
public final class Matches {
  /** By left row: the first right row with its key, or -1. It has one spare place. */
  public int[] first = new int[0];

  /** By left row: the first right row that is not below it. Only where the right side is kept. */
  public int[] place = new int[0];

  /** By right row: where its run ends. Only if {@link #longRuns}. */
  public int[] runEnd = new int[0];

  /** False if every matched run has one row. */
  public boolean longRuns;

  /** Makes room in {@link #place} for the window's left rows, and returns it. */
  public int[] reservePlaces(Window window) {
    place = Buffers.atLeast(place, window.leftTo);
    return place;
  }
}
