package io.lockstep.kernels.merge;

import io.lockstep.kernels.combine.Resolver;
import io.lockstep.kernels.combine.Stage;
import io.lockstep.kernels.keys.Buffers;
import java.util.Arrays;
import java.util.List;

/**
 * Finds the rows of a chunk whose join key an earlier outer join has made NULL. They keep their
 * place in the chain's order, and match nothing.
 */
final class PaddedKeys {
  private final Stage input;
  private final List<int[]> keySources;
  private final Resolver resolver;

  /** By row: -1 if the key is padded, else 0. */
  private int[] padded = new int[0];

  private int[] absent = new int[0];

  PaddedKeys(Stage input, List<int[]> keySources) {
    this.input = input;
    this.keySources = keySources;
    this.resolver = new Resolver(input, keySources.stream().flatMapToInt(Arrays::stream).toArray());
  }

  void startChunk() {
    if (keySources.isEmpty()) {
      return;
    }
    int size = input.size();
    resolver.resolve();
    padded = Buffers.atLeast(padded, size);
    absent = Buffers.atLeast(absent, size);
    Arrays.fill(padded, 0, size, 0);
    for (int[] stages : keySources) {
      Arrays.fill(absent, 0, size, -1);
      for (int stage : stages) {
        int[] rows = resolver.positions(stage).rows();
        for (int row = 0; row < size; row++) {
          absent[row] &= rows[row] >> 31;
        }
      }
      for (int row = 0; row < size; row++) {
        padded[row] |= absent[row];
      }
    }
  }

  boolean isPadded(int row) {
    return !keySources.isEmpty() && padded[row] != 0;
  }

  /** Sets the first match of each padded row in the range to -1. */
  void unmatch(int[] first, int from, int to) {
    if (!keySources.isEmpty()) {
      for (int row = from; row < to; row++) {
        first[row] |= padded[row];
      }
    }
  }
}
