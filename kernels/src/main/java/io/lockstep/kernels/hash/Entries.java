package io.lockstep.kernels.hash;

/** Some rows, each with the hash of its key. */
final class Entries {
  final long[] hashes;
  final int[] rows;

  Entries(int capacity) {
    hashes = new long[capacity];
    rows = new int[capacity];
  }
}
