package io.lockstep.spark.scan.parquet;

import io.lockstep.kernels.keys.Buffers;
import java.util.Arrays;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * One column's repetition and definition levels, some rows at a time. There is an entry for each
 * value, and for each NULL or empty thing on the way to one.
 */
final class Levels {
  private static final int STEP = 4096;

  private final FileField.Place leaf;
  private @Nullable RunDecoder repetitionRuns;
  private @Nullable RunDecoder definitionRuns;

  /** The entries of the page whose repetitions are still to be decoded. */
  private int undecoded;

  /** Those of the current rows, and then some that were decoded to find where those end. */
  private int[] repetitions = new int[0];

  private int decoded;
  private int[] definitions = new int[0];
  private int entries;

  /** Whether each entry is known to be a value. The definitions are then left out. */
  private boolean complete;

  private int[] present = new int[0];
  private int[] offsets = new int[0];

  Levels(FileField.Place leaf) {
    this.leaf = leaf;
  }

  /** Takes the bytes of each kind of level that the column has, repetitions first. */
  void startPage(
      Supplier<PageBytes> repetitionBytes, Supplier<PageBytes> definitionBytes, int count) {
    repetitionRuns = runs(repetitionBytes, leaf.depth());
    definitionRuns = runs(definitionBytes, leaf.defined());
    undecoded = count;
    decoded = 0;
    entries = 0;
  }

  private static @Nullable RunDecoder runs(Supplier<PageBytes> bytes, int most) {
    return most == 0
        ? null
        : new RunDecoder(bytes.get(), Integer.SIZE - Integer.numberOfLeadingZeros(most));
  }

  /** Moves to the next rows of the page. */
  void read(int rows) {
    entries = repetitionRuns == null ? rows : readRepetitions(repetitionRuns, rows);
    complete = definitionRuns == null || definitionRuns.skipRun(leaf.defined(), entries);
    if (definitionRuns != null && !complete) {
      definitions = Buffers.atLeast(definitions, entries);
      definitionRuns.read(definitions, 0, entries);
    }
  }

  /** Outside arrays: whether each of the next rows is known to have a value. */
  boolean nextAreComplete(int rows) {
    return definitionRuns == null || definitionRuns.startsWithRun(leaf.defined(), rows);
  }

  boolean areComplete() {
    return complete;
  }

  int entries() {
    return entries;
  }

  private int readRepetitions(RunDecoder runs, int rows) {
    decoded -= entries;
    System.arraycopy(repetitions, entries, repetitions, 0, decoded);
    int end = 0;
    int started = 0;
    while (true) {
      int[] levels = repetitions;
      // An entry starts at most one row, so that many more of them need no test.
      for (int safe; (safe = Math.min(rows - started, decoded - end)) > 0; end += safe) {
        started += countStarts(end, end + safe, 0);
      }
      for (; end < decoded; end++) {
        started += starts(levels[end], 0);
        if (started > rows) {
          break;
        }
      }
      if (end < decoded || undecoded == 0) {
        PageBytes.require(
            started >= rows && levels[0] == 0, "a page's rows differ from its index's");
        return end;
      }
      int step = Math.min(STEP, undecoded);
      repetitions = Buffers.atLeast(levels, decoded + step);
      runs.read(repetitions, decoded, step);
      decoded += step;
      undecoded -= step;
    }
  }

  /**
   * Counts the rows of a field on the way to the values, and says in {@link #present} which are not
   * NULL.
   */
  int findRows(FileField.Place field) {
    present = Buffers.atLeast(present, entries);
    int[] out = present;
    int[] levels = definitions;
    int missing = field.defined() - 1;
    if (complete) {
      int count = field.depth() == leaf.depth() ? entries : countStarts(0, entries, field.depth());
      Arrays.fill(out, 0, count, 1);
      return count;
    }
    if (repetitionRuns == null) {
      for (int i = 0; i < entries; i++) {
        out[i] = (missing - levels[i]) >>> 31;
      }
      return entries;
    }
    int count = 0;
    for (int i = 0; i < entries; i++) {
      out[count] = (missing - levels[i]) >>> 31;
      count += startsRow(i, field.depth(), field.exists());
    }
    return count;
  }

  private int countStarts(int from, int to, int depth) {
    int[] levels = repetitions;
    int count = 0;
    for (int i = from; i < to; i++) {
      count += starts(levels[i], depth);
    }
    return count;
  }

  /** By row: 1, or 0 for NULL. */
  int[] present() {
    return present;
  }

  /** For each row of an array or a map, and then for their end: how many elements come before. */
  int[] findElements(FileField.Place field) {
    offsets = Buffers.atLeast(offsets, entries + 1);
    int[] out = offsets;
    int depth = field.depth();
    int count = 0;
    int elements = 0;
    if (complete) {
      int[] levels = repetitions;
      for (int i = 0; i < entries; i++) {
        out[count] = elements;
        count += starts(levels[i], depth);
        elements += starts(levels[i], depth + 1);
      }
    } else {
      for (int i = 0; i < entries; i++) {
        out[count] = elements;
        count += startsRow(i, depth, field.exists());
        elements += startsRow(i, depth + 1, field.defined() + 1);
      }
    }
    out[count] = elements;
    return out;
  }

  private static int starts(int repetition, int depth) {
    return (repetition - depth - 1) >>> 31;
  }

  private int startsRow(int entry, int depth, int exists) {
    return starts(repetitions[entry], depth) & ((exists - 1 - definitions[entry]) >>> 31);
  }

  long retainedBytes() {
    return Integer.BYTES
        * ((long) repetitions.length + definitions.length + present.length + offsets.length);
  }
}
