package io.lockstep.kernels.hash;

import io.lockstep.kernels.keys.Keys;

/** Hashes the keys in {@code [from, to)} to the start of an array. Several threads may call it. */
interface KeyHash {
  KeyHash STANDARD = (keys, from, to, out) -> keys.hash(from, to, 0, out);

  void hash(Keys keys, int from, int to, long[] out);
}
