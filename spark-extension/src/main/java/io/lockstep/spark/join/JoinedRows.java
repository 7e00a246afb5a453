package io.lockstep.spark.join;

import io.lockstep.spark.columns.Column;

/** A chain's result, a batch at a time. Nothing is read before the first is asked for. */
public interface JoinedRows extends AutoCloseable {
  /** Moves to the next batch and returns its size, or 0 at the end. */
  int next();

  /** The current batch. */
  Column[] columns();

  /** Frees files and memory. It may be called more than once. */
  @Override
  void close();
}
