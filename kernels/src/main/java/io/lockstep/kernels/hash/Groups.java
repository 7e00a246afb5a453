package io.lockstep.kernels.hash;

import io.lockstep.kernels.keys.Keys;
import java.util.Arrays;
import java.util.function.IntUnaryOperator;
import org.jspecify.annotations.Nullable;

/**
 * The words of a Swiss table. Each partition has a range of groups, and a group is a word of {@link
 * Tags} followed by eight slots. A key whose home group is full goes to the partition's next. All
 * are in one array, as a loop that must first pick an array overlaps far fewer cache misses.
 *
 * <p>From the top, a slot holds a <em>print</em> of the hash, a bit that is set if the key is away
 * from home, and a number below the count of rows. The print lacks the tag and the hash's highest
 * bits, which there are enough groups to tell apart. So two hashes with the same home, tag and
 * print are equal.
 */
final class Groups {
  private static final int WORDS = 9;

  private static final long LOW_HALF = 0xFFFFFFFFL;

  final long[] words;
  final int partitions;
  final int numberBits;

  /** By partition, in words: where it starts, and where the last one ends. */
  private final int[] starts;

  /** By partition, in groups. */
  private final int[] sizes;

  /** The array has at least {@link #wordsFor} that many rows, and may hold anything. */
  Groups(long[] words, int rows, IntUnaryOperator rowsInPartition) {
    this.words = words;
    partitions = PartitionedRows.partitionsFor(rows);
    numberBits = Integer.SIZE - Integer.numberOfLeadingZeros(rows);
    starts = new int[partitions + 1];
    sizes = new int[partitions];
    for (int partition = 0; partition < partitions; partition++) {
      sizes[partition] = fewestGroups(rows) + ownGroups(rowsInPartition.applyAsInt(partition));
      starts[partition + 1] = starts[partition] + sizes[partition] * WORDS;
    }
  }

  static int wordsFor(int rows) {
    return (PartitionedRows.partitionsFor(rows) * fewestGroups(rows) + ownGroups(rows)) * WORDS;
  }

  /**
   * Of any partition, however few of the table's rows it has. A print lacks {@code numberBits - 6}
   * high bits, so a group for every 32 rows tells them apart.
   */
  private static int fewestGroups(int tableRows) {
    return tableRows / 32 / PartitionedRows.partitionsFor(tableRows) + 2;
  }

  /** With the others, these leave a partition about half full, so that few groups overflow. */
  private static int ownGroups(int rows) {
    return (int) (rows * 7L / 32);
  }

  int start(int partition) {
    return starts[partition];
  }

  void clear(int partition) {
    Arrays.fill(words, starts[partition], starts[partition + 1], 0);
  }

  /** Finds where the home group of each hash starts. */
  void locate(long[] hashes, long[] homes, int count) {
    if (partitions == 1) {
      locateIn(0, hashes, homes, count);
      return;
    }
    for (int i = 0; i < count; i++) {
      homes[i] = home(hashes[i]);
    }
  }

  /** The same for hashes that are all in one partition, in a loop that is vectorised. */
  void locateIn(int partition, long[] hashes, long[] homes, int count) {
    long start = starts[partition];
    long size = sizes[partition];
    for (int i = 0; i < count; i++) {
      homes[i] = start + offset(hashes[i], size);
    }
  }

  private int home(long hash) {
    int partition = PartitionedRows.partitionOf(hash, partitions);
    return starts[partition] + (int) offset(hash, sizes[partition]);
  }

  /** Picking a partition leaves a fraction, which picks one of its groups. */
  private long offset(long hash, long size) {
    return (((((hash >>> 32) * partitions) & LOW_HALF) * size) >>> 32) * WORDS;
  }

  /** A slot at home, with the number 0. */
  long print(long hash) {
    return hash >>> Tags.HASH_BITS << (numberBits + 1);
  }

  int number(int slot) {
    return (int) words[slot] & ((1 << numberBits) - 1);
  }

  void setNumber(int slot, int number) {
    words[slot] ^= number(slot) ^ number;
  }

  /**
   * The first slot with the row's key, or the complement of the group where it would go.
   *
   * @param storedRows by number; null if the numbers are rows
   */
  int search(long hash, Keys keys, int row, Keys stored, int @Nullable [] storedRows) {
    int partition = PartitionedRows.partitionOf(hash, partitions);
    for (int group = home(hash); ; group = next(group, partition)) {
      long tags = words[group];
      for (long found = Tags.matching(tags, Tags.pattern(hash)); found != 0; found &= found - 1) {
        int slot = group + (int) Tags.firstSlot(found);
        if ((words[slot] ^ print(hash)) >>> (numberBits + 1) == 0
            && isSame(
                keys, row, stored, storedRows == null ? number(slot) : storedRows[number(slot)])) {
          return slot;
        }
      }
      if (!Tags.isFull(tags)) {
        return ~group;
      }
    }
  }

  /** A build often finds a row's own slot, and is then spared a cache miss. */
  @SuppressWarnings("ReferenceEquality")
  private static boolean isSame(Keys keys, int row, Keys stored, int storedRow) {
    return (keys == stored && row == storedRow) || keys.sameValue(row, stored, storedRow);
  }

  private int next(int group, int partition) {
    return group + WORDS == starts[partition + 1] ? starts[partition] : group + WORDS;
  }

  /** The first slot with the row's key. If there is none, the row takes one. */
  int findOrTake(long hash, Keys keys, int row) {
    int found = search(hash, keys, row, keys, null);
    if (found >= 0) {
      return found;
    }
    int group = ~found;
    int slot = group + (int) Tags.firstSlot(Tags.free(words[group]));
    words[group] = Tags.with(words[group], Tags.pattern(hash));
    words[slot] = print(hash) | (group == home(hash) ? 0 : 1L << numberBits) | row;
    return slot;
  }
}
