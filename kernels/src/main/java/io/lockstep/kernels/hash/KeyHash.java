package io.lockstep.kernels.hash;

import io.lockstep.kernels.keys.Keys;
import io.lockstep.kernels.keys.LongKeys;

/** Several threads may call it. */
interface KeyHash {
  KeyHash STANDARD =
      new KeyHash() {
        @Override
        public void hash(Keys keys, int from, int to, long[] out) {
          keys.hash(from, to, 0, out);
        }

        @Override
        public boolean identifies(Keys keys) {
          return keys instanceof LongKeys;
        }
      };

  /** Hashes the keys in {@code [from, to)} to the start of an array. */
  void hash(Keys keys, int from, int to, long[] out);

  /** Whether keys of this kind that have the same hash are the same. */
  default boolean identifies(Keys keys) {
    return false;
  }
}
