package io.lockstep.kernels.keys;

import java.util.Arrays;

/** A stable sort of items by a small number, their bin. */
public final class CountingSort {
  private CountingSort() {}

  /**
   * Replaces the bin of each of the first items by the item's place in the sorted order.
   *
   * @param starts one longer than the number of bins; receives where each bin starts, then the
   *     count
   */
  public static void place(int[] bins, int count, int[] starts) {
    Arrays.fill(starts, 0);
    for (int i = 0; i < count; i++) {
      starts[bins[i] + 1]++;
    }
    // Each bin's cursor starts one entry to its right, and so ends as the start of the next bin.
    for (int bin = 1, start = 0; bin < starts.length; bin++) {
      int size = starts[bin];
      starts[bin] = start;
      start += size;
    }
    for (int i = 0; i < count; i++) {
      bins[i] = starts[bins[i] + 1]++;
    }
  }
}
