package io.lockstep.kernels.merge;

import io.lockstep.kernels.combine.Matches;
import io.lockstep.kernels.combine.Window;
import java.util.Arrays;

/**
 * Matches keys that are dense or evenly spread by addressing them. The left rows are written to a
 * table at {@code (key - least) >>> shift}, and the right rows stream past it. Unlike the steps of
 * a merge, no look-up waits for another, and one table serves every lane that meets the same rows.
 */
final class AddressedMatch {
  private static final int SLOT_BITS_PER_ROW = 5;

  /** A left row, with the sign bit set if later rows share the slot. */
  private short[] table = new short[0];

  private long[] lefts = new long[0];
  private int from;
  private int to;
  private int shift;
  private boolean usable;

  /** Whether the table is of this range. The caller must know that its keys have not changed. */
  boolean holds(long[] keys, Window window) {
    return keys == lefts && window.leftFrom == from && window.leftTo == to;
  }

  void load(long[] keys, Window window) {
    lefts = keys;
    from = window.leftFrom;
    to = window.leftTo;
    int count = to - from;
    usable = to <= Short.MAX_VALUE;
    if (!usable) {
      return;
    }
    long range = keys[to - 1] - keys[from];
    int bits = Integer.SIZE - Integer.numberOfLeadingZeros(count - 1) + SLOT_BITS_PER_ROW;
    shift = Math.max(0, Long.SIZE - Long.numberOfLeadingZeros(range) - bits);
    int slots = (int) (range >>> shift) + 1;
    if (table.length < slots) {
      table = new short[1 << bits];
    }
    // An empty slot sends its keys to the spare place after the last row.
    Arrays.fill(table, 0, slots, (short) to);
    usable = fill(table, keys, from, to, shift) <= count / 4;
  }

  private static int fill(short[] table, long[] keys, int from, int to, int shift) {
    long least = keys[from];
    int previous = -1;
    int shared = 0;
    for (int row = from; row < to; row++) {
      int slot = (int) ((keys[row] - least) >>> shift);
      if (slot == previous) {
        table[slot] |= Short.MIN_VALUE;
        shared++;
      } else {
        table[slot] = (short) row;
      }
      previous = slot;
    }
    return shared;
  }

  /** False if too many left keys are clustered or repeated. */
  boolean isUsable() {
    return usable;
  }

  /**
   * Sets the first matches, whose array must have a spare place after the last left row. Reads the
   * right keys only as far as the left ones go, and returns that end.
   */
  int match(long[] rights, int right, int rightTo, Matches matches) {
    right = BranchlessMerge.gallop(rights, right, rightTo, lefts[from]);
    boolean unproven = shift > 0 && right < rightTo;
    Arrays.fill(matches.first, from, to, unproven ? right : -1);
    while (true) {
      right =
          stream(table, lefts[from], lefts[to - 1], shift, rights, right, rightTo, matches.first);
      if (right == rightTo || rights[right] > lefts[to - 1]) {
        break;
      }
      right = matchSlot(rights, right, rightTo, matches);
    }
    if (unproven) {
      dropUnequal(lefts, from, to, rights, matches.first);
    }
    return right;
  }

  /**
   * Gives each right row to the left row of its slot, unchecked: a store whose address waits for a
   * comparison stalls the loads behind it. Stops where a slot has several rows of either side.
   */
  private static int stream(
      short[] table,
      long least,
      long most,
      int shift,
      long[] rights,
      int right,
      int rightTo,
      int[] first) {
    int previous = -1;
    for (; right < rightTo; right++) {
      long key = rights[right];
      if (key > most) {
        break;
      }
      int slot = (int) ((key - least) >>> shift);
      int left = table[slot];
      if (slot == previous) {
        return right - 1;
      }
      if (left < 0) {
        break;
      }
      first[left] = right;
      previous = slot;
    }
    return right;
  }

  private static void dropUnequal(long[] lefts, int from, int to, long[] rights, int[] first) {
    for (int left = from; left < to; left++) {
      long difference = rights[first[left]] ^ lefts[left];
      first[left] |= (int) ((difference | -difference) >> 63);
    }
  }

  /** Merges the rows of one slot, and returns the end of its right ones. */
  private int matchSlot(long[] rights, int right, int rightTo, Matches matches) {
    long least = lefts[from];
    long slot = (rights[right] - least) >>> shift;
    int left = table[(int) slot] & Short.MAX_VALUE;
    do {
      long key = rights[right];
      int run = right++;
      while (right < rightTo && rights[right] == key) {
        right++;
      }
      for (; left < to && lefts[left] <= key; left++) {
        if (lefts[left] == key) {
          matches.first[left] = run;
          matches.longRuns |= right > run + 1;
        }
      }
    } while (right < rightTo
        && rights[right] <= lefts[to - 1]
        && (rights[right] - least) >>> shift == slot);
    return right;
  }
}
