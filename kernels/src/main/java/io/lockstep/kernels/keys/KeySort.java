package io.lockstep.kernels.keys;

import java.util.Arrays;

/**
 * A stable sort of row numbers by key. Where {@link BitRanks} cannot do it, prefixes are
 * distributed on their highest differing bits, about one row to a bin, so that evenly spread keys
 * take one pass. Rows with equal prefixes are merge-sorted on the whole key.
 */
public final class KeySort {
  /** What sorting costs for each row, in bytes. */
  public static final int BYTES_PER_ROW = 2 * Long.BYTES + 2 * Integer.BYTES;

  private static final int INSERTION_ROWS = 24;
  private static final int MOST_BITS = 14;

  private final BitRanks ranks = new BitRanks();
  private long[] prefixes = new long[0];
  private long[] sparePrefixes = new long[0];
  private int[] rows = new int[0];
  private int[] spareRows = new int[0];
  private int[] binEnds = new int[0];

  /** The rows {@code [0, count)} in key order. The array is reused by the next call. */
  public int[] sort(Keys keys, int count) {
    int least = 0;
    int greatest = 0;
    for (int row = 1; row < count; row++) {
      least = keys.compare(row, keys, least) < 0 ? row : least;
      greatest = keys.compare(row, keys, greatest) > 0 ? row : greatest;
    }
    return sort(keys, count, least, greatest);
  }

  /** The same, given a row with the least key and one with the greatest. */
  public int[] sort(Keys keys, int count, int least, int greatest) {
    rows = Buffers.atLeast(rows, count);
    if (keys instanceof LongKeys longs
        && count > INSERTION_ROWS
        && !keys.anyNull(0, count)
        && ranks.tryToSort(
            longs.values, count, longs.values[least], longs.values[greatest], rows)) {
      return rows;
    }
    prefixes = Buffers.atLeast(prefixes, count);
    sparePrefixes = Buffers.atLeast(sparePrefixes, count);
    spareRows = Buffers.atLeast(spareRows, count);
    int shared = count == 0 ? 0 : keys.sharedBytes(least, keys, greatest);
    long[] unsorted = keys.prefixes(0, count, shared, prefixes);
    System.arraycopy(unsorted, 0, prefixes, 0, count);
    for (int row = 0; row < count; row++) {
      rows[row] = row;
    }
    distribute(0, count, 0);
    insertPrefixes(count);
    if (count > 0 && !Keys.prefixesDecide(keys.width(0, count), shared)) {
      breakTies(keys, count);
    }
    return rows;
  }

  /** Leaves each row within a few places of its own. Bins are counted from {@code firstBin}. */
  private void distribute(int from, int to, int firstBin) {
    long least = Long.MAX_VALUE;
    long most = Long.MIN_VALUE;
    for (int i = from; i < to; i++) {
      least = Math.min(least, prefixes[i]);
      most = Math.max(most, prefixes[i]);
    }
    if (to - from <= INSERTION_ROWS || least == most) {
      return;
    }
    int bits = Math.min(MOST_BITS, 33 - Integer.numberOfLeadingZeros(to - from));
    int shift = Math.max(0, 64 - Long.numberOfLeadingZeros(most - least) - bits);
    int lastBin = firstBin + (int) ((most - least) >>> shift);
    int largest = scatter(from, to, least, shift, firstBin, lastBin);
    if (shift > 0 && largest > INSERTION_ROWS) {
      for (int bin = firstBin, start = from; bin <= lastBin; start = binEnds[bin++]) {
        if (binEnds[bin] - start > INSERTION_ROWS) {
          distribute(start, binEnds[bin], lastBin + 1);
        }
      }
    }
  }

  /** One counting-sort pass. Returns the size of the largest bin. */
  private int scatter(int from, int to, long least, int shift, int firstBin, int lastBin) {
    binEnds = Buffers.atLeast(binEnds, lastBin + 1);
    int[] ends = binEnds;
    Arrays.fill(ends, firstBin, lastBin + 1, 0);
    for (int i = from; i < to; i++) {
      ends[firstBin + (int) ((prefixes[i] - least) >>> shift)]++;
    }
    int largest = 0;
    for (int bin = firstBin, start = from; bin <= lastBin; bin++) {
      int size = ends[bin];
      largest = Math.max(largest, size);
      ends[bin] = start;
      start += size;
    }
    System.arraycopy(prefixes, from, sparePrefixes, from, to - from);
    System.arraycopy(rows, from, spareRows, from, to - from);
    for (int i = from; i < to; i++) {
      int place = ends[firstBin + (int) ((sparePrefixes[i] - least) >>> shift)]++;
      prefixes[place] = sparePrefixes[i];
      rows[place] = spareRows[i];
    }
    return largest;
  }

  private void insertPrefixes(int count) {
    for (int i = 1; i < count; i++) {
      long prefix = prefixes[i];
      if (prefixes[i - 1] > prefix) {
        int row = rows[i];
        int place = i;
        for (; place > 0 && prefixes[place - 1] > prefix; place--) {
          prefixes[place] = prefixes[place - 1];
          rows[place] = rows[place - 1];
        }
        prefixes[place] = prefix;
        rows[place] = row;
      }
    }
  }

  private void breakTies(Keys keys, int count) {
    for (int start = 0, end = 1; start < count; start = end++) {
      while (end < count && prefixes[end] == prefixes[start]) {
        end++;
      }
      mergeSort(keys, start, end);
    }
  }

  private void mergeSort(Keys keys, int from, int to) {
    if (to - from < 2) {
      return;
    }
    int middle = (from + to) >>> 1;
    mergeSort(keys, from, middle);
    mergeSort(keys, middle, to);
    if (keys.compare(rows[middle - 1], keys, rows[middle]) <= 0) {
      return;
    }
    System.arraycopy(rows, from, spareRows, from, middle - from);
    for (int left = from, right = middle, place = from; left < middle; place++) {
      boolean takeRight = right < to && keys.compare(rows[right], keys, spareRows[left]) < 0;
      rows[place] = takeRight ? rows[right++] : spareRows[left++];
    }
  }
}
