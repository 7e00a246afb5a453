package io.lockstep.kernels.hash;

import io.lockstep.kernels.keys.Keys;

/**
 * The layout of one partition of a Swiss table: an array of groups of eight slots. A group is a
 * word of eight tags, then the eight slots' numbers, two to a word. A tag is 0 in an empty slot,
 * and otherwise has its top bit set over seven bits of the hash. Slots fill from the first, and a
 * key whose group is full goes to the next.
 *
 * <p>Slots and hashes are longs, and bits are neither counted nor shifted by varying amounts, so
 * that the compiler can vectorise a loop over any of these functions.
 */
final class Groups {
  static final int WORDS = 5;
  static final int SLOTS = 8;

  private static final long LOW_BITS = 0x0101010101010101L;
  private static final long HIGH_BITS = 0x8080808080808080L;
  private static final long LOW_HALF = 0xFFFFFFFFL;

  private Groups() {}

  /** At most half full, so that few groups overflow and some slot is always empty. */
  static int wordsFor(int rows) {
    return Math.multiplyExact(rows / (SLOTS / 2) + 1, WORDS);
  }

  /**
   * Where the hash's own group starts. Of its low half, the tag takes the low bits and this the
   * high ones.
   */
  static long home(long hash, long groups) {
    return (((hash & LOW_HALF) * groups) >>> 32) * WORDS;
  }

  static int next(long[] table, int group) {
    return group + WORDS == table.length ? 0 : group + WORDS;
  }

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

  /** The first slot whose top bit is set, or slot 0 if there is none. */
  static long firstSlot(long bits) {
    return ((Long.lowestOneBit(bits) >>> 7) * 0x0001020304050607L) >>> 56;
  }

  /** With the pattern's tag in the first empty slot, if there is one. */
  static long withTag(long tags, long pattern) {
    long first = Long.lowestOneBit(free(tags));
    return tags | (pattern & ((first << 1) - (first >>> 7)));
  }

  static boolean isFull(long tags) {
    return tags < 0;
  }

  static int used(long tags) {
    return Long.bitCount(tags & HIGH_BITS);
  }

  /** How far a slot's number is from the start of its group. */
  static long wordOf(long slot) {
    return 1 + (slot >>> 1);
  }

  /** A slot's number in its word. */
  static long half(long word, long slot) {
    return (word ^ ((word ^ word >>> 32) & -(slot & 1))) & LOW_HALF;
  }

  /** A word with only this number, in the slot's half. */
  static long inHalf(long number, long slot) {
    return (number & LOW_HALF) * (1 + (LOW_HALF & -(slot & 1)));
  }

  static int number(long[] table, int group, long slot) {
    return (int) half(table[group + (int) wordOf(slot)], slot);
  }

  /** That of a slot by its place among all of the table's. */
  static int numberAt(long[] table, int place) {
    return number(table, place / SLOTS * WORDS, place % SLOTS);
  }

  static void setNumber(long[] table, int group, int slot, int number) {
    int word = group + (int) wordOf(slot);
    table[word] = (table[word] & ~inHalf(-1, slot)) | inHalf(number, slot);
  }

  /**
   * Gives each new key of a range of entries a slot with its row. An entry is a hash over a row,
   * and its hash is replaced by the place of its key's slot among all of the table's.
   */
  static void insert(long[] table, Keys keys, long[] entries, int from, int to) {
    for (int i = from; i < to; i++) {
      int row = (int) entries[i];
      entries[i] = (long) findOrTake(table, (int) (entries[i] >>> 32), keys, row) << 32 | row;
    }
  }

  /** The place of the first slot with the row's key. If there is none, the row takes one. */
  static int findOrTake(long[] table, int hash, Keys keys, int row) {
    long pattern = pattern(hash);
    for (int group = (int) home(hash, table.length / WORDS); ; group = next(table, group)) {
      long tags = table[group];
      for (long found = matching(tags, pattern); found != 0; found &= found - 1) {
        int slot = (int) firstSlot(found);
        if (keys.sameValue(row, keys, number(table, group, slot))) {
          return group / WORDS * SLOTS + slot;
        }
      }
      if (!isFull(tags)) {
        int slot = used(tags);
        table[group] = withTag(tags, pattern);
        setNumber(table, group, slot, row);
        return group / WORDS * SLOTS + slot;
      }
    }
  }
}
