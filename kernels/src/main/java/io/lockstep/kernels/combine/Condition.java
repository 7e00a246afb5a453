package io.lockstep.kernels.combine;

/** What a pair of rows with equal keys must also satisfy. It must be deterministic. */
public interface Condition {
  /** Called when the left side has moved to a new chunk. */
  void startChunk();

  /** The left row is a row of that chunk, and the right one a row of the lane's window. */
  boolean test(int leftRow, int rightRow);

  /**
   * Writes 1 for each of the first pairs that passes and 0 for the others, if it can do better than
   * one at a time.
   */
  default boolean tryToTestAll(int[] leftRows, int[] rightRows, int count, int[] passes) {
    return false;
  }
}
