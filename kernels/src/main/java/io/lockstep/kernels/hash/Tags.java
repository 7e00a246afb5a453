package io.lockstep.kernels.hash;

/**
 * The eight tags of a group, as one word. A tag is 0 for an empty slot, and otherwise has its top
 * bit set over the lowest bits of the hash. Slots are numbered from 1, and fill in that order.
 *
 * <p>Bits are neither counted nor shifted by varying amounts, so that the compiler can vectorise a
 * loop over any of these functions.
 */
final class Tags {
  static final int HASH_BITS = 7;

  private static final long LOW_BITS = 0x0101010101010101L;
  private static final long HIGH_BITS = 0x8080808080808080L;

  private Tags() {}

  /** The hash's tag in every byte. */
  static long pattern(long hash) {
    return (hash & 0x7F) * LOW_BITS | HIGH_BITS;
  }

  /** The top bit of each byte whose tag is the pattern's, and seldom of a byte above such a one. */
  static long matching(long tags, long pattern) {
    long difference = tags ^ pattern;
    return (difference - LOW_BITS) & ~difference & HIGH_BITS;
  }

  /** The top bit of each empty slot's byte. */
  static long free(long tags) {
    return ~tags & HIGH_BITS;
  }

  /** The first slot whose top bit is set, or 0 if there is none. */
  static long firstSlot(long bits) {
    return ((Long.lowestOneBit(bits) >>> 7) * 0x0102030405060708L) >>> 56;
  }

  /** With the pattern's tag in the first empty slot, if there is one. */
  static long with(long tags, long pattern) {
    long first = Long.lowestOneBit(free(tags));
    return tags | (pattern & ((first << 1) - (first >>> 7)));
  }

  static boolean isFull(long tags) {
    return tags < 0;
  }
}
