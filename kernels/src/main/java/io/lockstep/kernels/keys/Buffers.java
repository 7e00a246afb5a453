package io.lockstep.kernels.keys;

import java.util.Arrays;

/** Grows reusable arrays geometrically, keeping their contents. */
public final class Buffers {
  private static final int LARGEST_ARRAY = Integer.MAX_VALUE - 16;

  private Buffers() {}

  public static byte[] atLeast(byte[] array, int length) {
    return array.length >= length ? array : Arrays.copyOf(array, grown(array.length, length));
  }

  public static int[] atLeast(int[] array, int length) {
    return array.length >= length ? array : Arrays.copyOf(array, grown(array.length, length));
  }

  public static long[] atLeast(long[] array, int length) {
    return array.length >= length ? array : Arrays.copyOf(array, grown(array.length, length));
  }

  private static int grown(int current, int needed) {
    return (int) Math.max(needed, Math.min(LARGEST_ARRAY, current + current / 2L));
  }
}
