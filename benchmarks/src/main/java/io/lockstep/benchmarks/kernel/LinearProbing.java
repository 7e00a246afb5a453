package io.lockstep.benchmarks.kernel;

/** One plain table, at most half full, with each key beside one more than its row. */
final class LinearProbing implements Index {
  private final long[] slots;
  private final int shift;

  LinearProbing(long[] keys) {
    shift = Long.numberOfLeadingZeros(2L * keys.length - 1);
    slots = new long[2 << (Long.SIZE - shift)];
    for (int row = 0; row < keys.length; row++) {
      int slot = slotOf(keys[row]);
      slots[slot] = keys[row];
      slots[slot + 1] = row + 1L;
    }
  }

  private int slotOf(long key) {
    int slot = 2 * (int) ((key * 0x9E3779B97F4A7C15L) >>> shift);
    while (slots[slot + 1] != 0 && slots[slot] != key) {
      slot = (slot + 2) & (slots.length - 1);
    }
    return slot;
  }

  @Override
  public long probe(long[] keys) {
    long sum = 0;
    for (long key : keys) {
      sum += slots[slotOf(key) + 1];
    }
    return sum;
  }
}
