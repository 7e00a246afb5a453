package io.lockstep.kernels.merge;

import io.lockstep.kernels.combine.KeyStream;
import io.lockstep.kernels.keys.Keys;

/** One input of a merge, whose rows are in ascending key order. */
public interface Lane extends KeyStream {
  /** Whether the rows from {@code from} on leave room for more. It depends on those rows alone. */
  boolean hasRoom(int from);

  /** Says that rows not yet read are of no use if their keys are below the given one. */
  default void skipBelow(Keys keys, int row) {}

  /**
   * Starts to keep the rows from {@code from} on, and all that are added, in place of any that were
   * kept before. This is how a run that outgrows the window is read more than once.
   */
  void record(int from);

  /** Makes the window what it was from the recorded row on. The kept rows follow again. */
  void rewind();

  /** Stops keeping rows. Kept rows that are still to follow do follow. */
  void stopRecording();
}
