package io.lockstep.spark.formula;

import io.lockstep.spark.columns.LongColumn;
import java.util.Optional;
import org.apache.spark.sql.catalyst.expressions.Expression;

/** How one node of an expression is computed. */
interface Recipe {
  /** Adds its steps, after those of its operands, and returns the column that they fill. */
  LongColumn addTo(Steps steps);

  /** It says nothing of the nodes below. */
  static Optional<Recipe> of(Expression node) {
    return Values.isNumber(node.dataType())
        ? Optional.ofNullable(Conditions.recipe(node))
            .or(() -> Optional.ofNullable(Numbers.recipe(node)))
        : Optional.empty();
  }
}
