package io.lockstep.kernels.combine;

import io.lockstep.kernels.keys.Buffers;
import io.lockstep.kernels.keys.Unchecked;
import org.jspecify.annotations.Nullable;

/** Applies a condition to many pairs of rows at a time. */
final class PairFilter {
  private final Condition condition;
  private int[] passes = new int[0];
  private int[] firsts = new int[0];

  /** What a pair has thrown. No later pair was tested. */
  private @Nullable Exception failure;

  PairFilter(Condition condition) {
    this.condition = condition;
  }

  /** Unmatches the listed left rows that fail with their first match, unless one of them throws. */
  boolean tryToUnmatch(int[] rows, int count, int[] first) {
    firsts = Buffers.atLeast(firsts, count);
    for (int i = 0; i < count; i++) {
      firsts[i] = first[rows[i]];
    }
    if (test(rows, firsts, count) < count) {
      failure = null;
      return false;
    }
    for (int i = 0; i < count; i++) {
      first[rows[i]] = firsts[i] | (passes[i] - 1);
    }
    return true;
  }

  /**
   * Moves the pairs that pass to the front, and counts them. Those before one that throws go first,
   * as the consumer may never ask for more.
   */
  int keepPassing(int[] lefts, int[] rights, int count) {
    int tested = test(lefts, rights, count);
    int kept = 0;
    for (int i = 0; i < tested; i++) {
      lefts[kept] = lefts[i];
      rights[kept] = rights[i];
      kept += passes[i];
    }
    return kept;
  }

  boolean hasFailed() {
    return failure != null;
  }

  void throwAnyFailure() {
    if (failure != null) {
      throw Unchecked.raise(failure);
    }
  }

  private int test(int[] lefts, int[] rights, int count) {
    passes = Buffers.atLeast(passes, count);
    int tested = condition.tryToTestAll(lefts, rights, count, passes) ? count : 0;
    try {
      for (; tested < count; tested++) {
        passes[tested] = condition.test(lefts[tested], rights[tested]) ? 1 : 0;
      }
    } catch (Exception e) {
      failure = e;
    }
    return tested;
  }
}
