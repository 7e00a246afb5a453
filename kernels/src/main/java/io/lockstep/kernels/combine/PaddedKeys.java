package io.lockstep.kernels.combine;

import io.lockstep.kernels.keys.Buffers;
import java.util.Arrays;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Finds the rows of a chunk whose join key an earlier outer join has made NULL, or that are gaps.
 * They keep their place in the chain's order, and match nothing.
 */
final class PaddedKeys {
  private final Stage input;
  private final List<int[]> keySources;
  private final Resolver resolver;

  /** By row: negative if the key is padded. Null if none is. */
  private int @Nullable [] padded;

  private int[] buffer = new int[0];
  private int[] absent = new int[0];

  PaddedKeys(Stage input, List<int[]> keySources) {
    this.input = input;
    this.keySources = keySources;
    this.resolver = new Resolver(input, keySources.stream().flatMapToInt(Arrays::stream).toArray());
  }

  void startChunk() {
    padded = input.gaps();
    if (keySources.isEmpty()) {
      return;
    }
    int size = input.size();
    resolver.resolve();
    buffer = Buffers.atLeast(buffer, size);
    absent = Buffers.atLeast(absent, size);
    if (padded == null) {
      Arrays.fill(buffer, 0, size, 0);
    } else {
      System.arraycopy(padded, 0, buffer, 0, size);
    }
    for (int[] stages : keySources) {
      markAbsent(stages, size);
    }
    padded = buffer;
  }

  private void markAbsent(int[] stages, int size) {
    Arrays.fill(absent, 0, size, -1);
    for (int stage : stages) {
      int[] rows = resolver.positions(stage).rows();
      for (int row = 0; row < size; row++) {
        absent[row] &= rows[row];
      }
    }
    for (int row = 0; row < size; row++) {
      buffer[row] |= absent[row];
    }
  }

  boolean isPadded(int row) {
    return padded != null && padded[row] < 0;
  }

  /** Sets the first match of each padded row in the range to -1. */
  void unmatch(int[] first, int from, int to) {
    int[] signs = padded;
    if (signs != null) {
      for (int row = from; row < to; row++) {
        first[row] |= signs[row] >> 31;
      }
    }
  }
}
