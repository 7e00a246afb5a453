package io.lockstep.kernels.hash;

import io.lockstep.kernels.keys.Keys;

/**
 * The layout of one partition of a Swiss table: an array of groups of eight slots. A group is a
 * word of eight tags, then the eight slots' numbers, two to a word. A tag is 0 in an empty slot,
 * and otherwise has its top bit set over seven bits of the hash. Slots fill from the first, and a
 * key whose group is full goes to the next.
 */
final class Groups {
  static final int WORDS = 5;
  static final int SLOTS = 8;

  private static final long LOW_BITS = 0x0101010101010101L;
  private static final long SEVEN_BITS = 0x7F7F7F7F7F7F7F7FL;

  private Groups() {}

  /** At most half full, so that few groups overflow and some slot is always empty. */
  static int wordsFor(int rows) {
    return Math.multiplyExact(rows / (SLOTS / 2) + 1, WORDS);
  }

  /** Where the hash's own group starts. The tag takes the low bits, and this the high ones. */
  static int home(int hash, int groups) {
    return (int) ((Integer.toUnsignedLong(hash) * groups) >>> 32) * WORDS;
  }

  static int next(long[] table, int group) {
    return group + WORDS == table.length ? 0 : group + WORDS;
  }

  static long tag(int hash) {
    return (hash & 0x7F) | 0x80;
  }

  /** The top bit of each byte whose tag is the hash's, and seldom of a byte above such a one. */
  static long matching(long tags, int hash) {
    long difference = tags ^ (tag(hash) * LOW_BITS);
    return (difference - LOW_BITS) & ~difference & ~SEVEN_BITS;
  }

  /** The first slot of those that {@link #matching} found, or slot 0 if it found none. */
  static int firstSlot(long matching) {
    return (Long.numberOfTrailingZeros(matching) >>> 3) & (SLOTS - 1);
  }

  static boolean isFull(long tags) {
    return tags < 0;
  }

  static int used(long tags) {
    return Long.bitCount(tags & ~SEVEN_BITS);
  }

  static int number(long[] table, int group, int slot) {
    return (int) (table[group + 1 + (slot >>> 1)] >>> (slot << 5));
  }

  static void setNumber(long[] table, int group, int slot, int number) {
    int word = group + 1 + (slot >>> 1);
    int shift = slot << 5;
    table[word] =
        (table[word] & ~(0xFFFFFFFFL << shift)) | (Integer.toUnsignedLong(number) << shift);
  }

  /**
   * Gives each new key of a range of entries a slot with its row. An entry is a hash over a row,
   * and its hash is replaced by the place of its key's slot among all of the table's.
   */
  static void insert(long[] table, Keys keys, long[] entries, int from, int to) {
    int groups = table.length / WORDS;
    for (int i = from; i < to; i++) {
      int row = (int) entries[i];
      int hash = (int) (entries[i] >>> 32);
      entries[i] = (long) findOrTake(table, home(hash, groups), hash, keys, row) << 32 | row;
    }
  }

  private static int findOrTake(long[] table, int group, int hash, Keys keys, int row) {
    for (; ; group = next(table, group)) {
      long tags = table[group];
      for (long found = matching(tags, hash); found != 0; found &= found - 1) {
        int slot = firstSlot(found);
        if (keys.sameValue(row, keys, number(table, group, slot))) {
          return group / WORDS * SLOTS + slot;
        }
      }
      if (!isFull(tags)) {
        int slot = used(tags);
        table[group] = tags | tag(hash) << (slot * Byte.SIZE);
        setNumber(table, group, slot, row);
        return group / WORDS * SLOTS + slot;
      }
    }
  }
}
