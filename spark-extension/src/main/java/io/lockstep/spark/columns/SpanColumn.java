package io.lockstep.spark.columns;

import java.util.Arrays;
import org.apache.spark.sql.types.DataType;

/** A column whose rows are ranges of something else. A NULL row has length 0. */
abstract class SpanColumn extends Column {
  int[] starts = new int[1];
  int[] lengths = new int[1];

  SpanColumn(DataType type) {
    super(type);
  }

  @Override
  final void reserveSlots(int rows) {
    starts = Arrays.copyOf(starts, rows);
    lengths = Arrays.copyOf(lengths, rows);
  }

  /** Writes, after the last row, the source's spans at the rows. */
  final void putSpans(SpanColumn source, int[] rows, int from, int count) {
    int[] sourceStarts = source.starts;
    int[] sourceLengths = source.lengths;
    int at = size;
    for (int i = 0; i < count; i++) {
      int row = rows[from + i];
      int present = ~(row >> 31);
      starts[at + i] = sourceStarts[row & present] & present;
      lengths[at + i] = sourceLengths[row & present] & present;
    }
  }

  final void putSpans(SpanColumn source, int from, int count) {
    System.arraycopy(source.starts, from, starts, size, count);
    System.arraycopy(source.lengths, from, lengths, size, count);
  }

  /** The same for spans of one length that lie a stride apart from {@code start}. */
  final void putEvenSpans(int count, int start, int stride, int length) {
    int[] out = starts;
    for (int row = size, end = size + count; row < end; row++, start += stride) {
      out[row] = start;
    }
    Arrays.fill(lengths, size, size + count, length);
  }

  /** Reads the lengths of spans that lie end to end from {@code start}, and returns their sum. */
  final int decodeLengths(int count, int start, BlockReader in) {
    int each = in.getSameInt();
    if (each >= 0) {
      putEvenSpans(count, start, each, each);
      return count * each;
    }
    in.getInts(lengths, size, count);
    int end = start;
    for (int row = size; row < size + count; row++) {
      starts[row] = end;
      end += lengths[row];
    }
    return end - start;
  }

  final void shiftStarts(int from, int to, int shift) {
    for (int row = from; row < to; row++) {
      starts[row] += shift;
    }
  }

  final void moveSpansToFront(int from) {
    System.arraycopy(starts, from, starts, 0, size - from);
    System.arraycopy(lengths, from, lengths, 0, size - from);
    moveNullsToFront(from);
  }

  final long totalLength(int from, int to) {
    long total = 0;
    for (int row = from; row < to; row++) {
      total += lengths[row];
    }
    return total;
  }

  final long slotBytes() {
    return capacity * (1L + 2 * Integer.BYTES);
  }
}
