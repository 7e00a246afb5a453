package io.lockstep.spark.rows;

import io.lockstep.spark.formula.Formula;
import java.util.Arrays;
import java.util.List;
import org.apache.spark.sql.catalyst.InternalRow;
import org.apache.spark.sql.catalyst.expressions.BasePredicate;
import org.apache.spark.sql.catalyst.expressions.Expression;
import org.apache.spark.sql.catalyst.expressions.Predicate;
import org.apache.spark.sql.catalyst.expressions.codegen.GeneratePredicate$;

/** Tests one or more conjuncts in order, and stops at the first that is not true. */
public final class RowPredicate extends Evaluator {
  private final int partition;

  /** Compiled when first needed, which a formula may spare. */
  private BasePredicate[] conjuncts = new BasePredicate[0];

  public RowPredicate(List<Expression> bound, int partition) {
    super(bound);
    this.partition = partition;
  }

  /**
   * Writes 1 for each move of the row after which it passes, and 0 for the others, unless that
   * takes {@link #test}.
   */
  public boolean tryToTestAll(int[] rows, int[] positions, int count, int[] passes) {
    if (formula == null) {
      return false;
    }
    Arrays.fill(passes, 0, count, 1);
    for (int from = 0; from < count; from += Formula.STEP_ROWS) {
      int step = Math.min(Formula.STEP_ROWS, count - from);
      for (int field = 0; field < inputs().length; field++) {
        row().gather(field, rows, positions, from, step, formula.input(field));
      }
      if (!formula.tryToCompute(step)) {
        return false;
      }
      formula.keepTrue(step, passes, from);
    }
    return true;
  }

  public boolean test() {
    if (conjuncts.length == 0) {
      conjuncts = expressions.stream().map(RowPredicate::compile).toArray(BasePredicate[]::new);
      for (BasePredicate conjunct : conjuncts) {
        conjunct.initialize(partition);
      }
    }
    InternalRow input = input();
    int last = conjuncts.length - 1;
    for (int i = 0; i < last; i++) {
      if (!conjuncts[i].eval(input)) {
        return false;
      }
    }
    return conjuncts[last].eval(input);
  }

  /**
   * A shared subexpression would be evaluated first, ahead of the {@code OR} that guards it.
   * Spark's filters and joins do not do that, so they do not raise its errors.
   */
  private static BasePredicate compile(Expression conjunct) {
    try {
      return GeneratePredicate$.MODULE$.generate(conjunct, false);
    } catch (Exception tooLargeToCompile) {
      return Predicate.createInterpreted(conjunct);
    }
  }
}
