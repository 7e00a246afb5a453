package io.lockstep.spark.rows;

import io.lockstep.kernels.keys.Buffers;
import io.lockstep.spark.columns.Batch;
import io.lockstep.spark.columns.BytesColumn;
import io.lockstep.spark.columns.Storage;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import org.apache.spark.sql.catalyst.expressions.BoundReference;
import org.apache.spark.sql.catalyst.expressions.Expression;
import org.apache.spark.sql.catalyst.expressions.UserDefinedExpression;
import org.jspecify.annotations.Nullable;

/**
 * Neighbouring conjuncts of a filter. If they depend only on one text column, and that points into
 * a dictionary, the verdict on each entry is remembered.
 */
final class FilterStep {
  private static final int VERDICT_BITS = 12;
  private static final long NO_ENTRY = Long.MIN_VALUE;

  private final RowPredicate predicate;

  /** That column, or -1. */
  private final int text;

  private int[] passes = new int[0];
  private byte @Nullable [] dictionary;

  /** By a hash of an entry: the last one that was tested, and then its verdict. */
  private long[] verdicts = new long[0];

  private FilterStep(List<Expression> conjuncts, int text, int partition) {
    this.predicate = new RowPredicate(conjuncts, partition);
    this.text = text;
  }

  /** In the order of the bound conjuncts, so that none sees a row that an earlier one drops. */
  static List<FilterStep> of(List<Expression> conjuncts, int partition) {
    List<FilterStep> steps = new ArrayList<>();
    for (int from = 0, to = 0; from < conjuncts.size(); from = to) {
      int text = textColumn(conjuncts.get(from));
      while (to < conjuncts.size() && textColumn(conjuncts.get(to)) == text) {
        to++;
      }
      steps.add(new FilterStep(conjuncts.subList(from, to), text, partition));
    }
    return steps;
  }

  /** A user's function counts as deterministic unless it says otherwise, so it sees every row. */
  private static int textColumn(Expression conjunct) {
    List<Expression> inputs = new ArrayList<>();
    Expressions.replace(
        conjunct, BoundReference.class, input -> inputs.get(Expressions.indexOrAdd(inputs, input)));
    return inputs.size() == 1
            && Storage.of(inputs.get(0).dataType()).ordersAsBytes()
            && conjunct.deterministic()
            && !conjunct.exists(node -> node instanceof UserDefinedExpression)
        ? ((BoundReference) inputs.get(0)).ordinal()
        : -1;
  }

  /** Moves the listed rows that pass to the front, and counts them. */
  int keepPassing(Batch batch, int[] rows, int count) {
    passes = Buffers.atLeast(passes, count);
    predicate.pointInto(batch.columns());
    if (text >= 0
        && batch.column(text) instanceof BytesColumn column
        && column.dictionary() != null) {
      testEntries(column, rows, count);
    } else if (!predicate.tryToTestAll(rows, rows, count, passes)) {
      for (int i = 0; i < count; i++) {
        passes[i] = test(rows[i]);
      }
    }
    int kept = 0;
    for (int i = 0; i < count; i++) {
      rows[kept] = rows[i];
      kept += passes[i];
    }
    return kept;
  }

  @SuppressWarnings("ReferenceEquality")
  private void testEntries(BytesColumn column, int[] rows, int count) {
    if (column.dictionary() != dictionary) {
      dictionary = column.dictionary();
      verdicts = Buffers.atLeast(verdicts, 2 << VERDICT_BITS);
      Arrays.fill(verdicts, NO_ENTRY);
    }
    for (int i = 0; i < count; i++) {
      long entry = column.entry(rows[i]);
      int slot = 2 * (int) ((entry * 0x9E3779B97F4A7C15L) >>> (Long.SIZE - VERDICT_BITS));
      if (verdicts[slot] != entry) {
        verdicts[slot + 1] = test(rows[i]);
        verdicts[slot] = entry;
      }
      passes[i] = (int) verdicts[slot + 1];
    }
  }

  private int test(int row) {
    predicate.moveTo(row);
    return predicate.test() ? 1 : 0;
  }
}
