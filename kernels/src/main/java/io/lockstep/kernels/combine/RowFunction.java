package io.lockstep.kernels.combine;

/** A deterministic filter or computation between two joins. */
public interface RowFunction {
  /** Called when the input has moved to a new chunk. */
  void startChunk();

  /** Discards what was computed so far. The next row that is kept gets position 0. */
  void reset();

  /** Processes a row of the input's chunk, and says whether to keep it. */
  boolean accept(int row);

  /** Whether what was computed since the last reset should be passed on before more is added. */
  boolean isFull();
}
