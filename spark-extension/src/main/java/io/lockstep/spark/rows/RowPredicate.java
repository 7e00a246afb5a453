package io.lockstep.spark.rows;

import java.util.List;
import org.apache.spark.sql.catalyst.InternalRow;
import org.apache.spark.sql.catalyst.expressions.BasePredicate;
import org.apache.spark.sql.catalyst.expressions.Expression;
import org.apache.spark.sql.catalyst.expressions.Predicate;
import org.apache.spark.sql.catalyst.expressions.codegen.GeneratePredicate$;

/** Tests one or more conjuncts in order, and stops at the first that is not true. */
public final class RowPredicate extends Evaluator {
  private final BasePredicate[] conjuncts;

  public RowPredicate(List<Expression> bound, int partition) {
    super(bound);
    conjuncts = expressions.stream().map(RowPredicate::compile).toArray(BasePredicate[]::new);
    for (BasePredicate conjunct : conjuncts) {
      conjunct.initialize(partition);
    }
  }

  public boolean test() {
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
