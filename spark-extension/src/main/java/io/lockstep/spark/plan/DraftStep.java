package io.lockstep.spark.plan;

import io.lockstep.kernels.combine.JoinKind;
import java.util.List;
import org.apache.spark.sql.catalyst.expressions.Expression;

/** A step of a chain while it is being found. Its expressions are bound to the chain's slots. */
sealed interface DraftStep {
  /** The step in words. */
  String text();

  record Join(
      JoinKind kind,
      Input input,
      List<List<Integer>> keySources,
      List<Expression> conjuncts,
      String text)
      implements DraftStep {}

  record Filter(List<Expression> conjuncts, String text) implements DraftStep {}

  record Compute(List<Expression> expressions, String text) implements DraftStep {}

  sealed interface Input {}

  record Child(DraftLane lane) implements Input {}

  /** A chain on the same key. The key's columns, by part, are among its output slots. */
  record Nested(DraftChain chain, List<Integer> output, List<Integer> keyColumns)
      implements Input {}
}
