package io.lockstep.spark.plan;

import io.lockstep.spark.columns.Columns;
import io.lockstep.spark.shim.Scala;
import java.util.List;
import java.util.Optional;
import org.apache.spark.sql.catalyst.expressions.Expression;
import org.apache.spark.sql.catalyst.expressions.NamedExpression;
import org.apache.spark.sql.catalyst.plans.logical.Filter;
import org.apache.spark.sql.catalyst.plans.logical.Join;
import org.apache.spark.sql.catalyst.plans.logical.LogicalPlan;
import org.apache.spark.sql.catalyst.plans.logical.Project;
import org.jspecify.annotations.Nullable;

/** Finds, from the bottom up, the longest chain that ends at an operator. */
record ChainFinder(Judge judge) {
  /** Declines a join at once, or when the chain that it ends is known. */
  interface Judge {
    Verdict on(EquiJoin join) throws Decline;
  }

  interface Verdict {
    void confirm(DraftChain chain) throws Decline;
  }

  /** Null if the operator is not part of a chain. A declined join gets its reason. */
  @Nullable DraftChain find(LogicalPlan plan) {
    if (plan instanceof Project project && canCompute(Scala.list(project.projectList()))) {
      DraftChain chain = find(project.child());
      if (chain != null) {
        chain.project(Scala.list(project.projectList()));
      }
      return chain;
    }
    if (plan instanceof Filter filter && filter.condition().deterministic()) {
      DraftChain chain = find(filter.child());
      if (chain != null) {
        chain.filter(filter.condition());
      }
      return chain;
    }
    // Spark asks again about every join under a declined one, which must not repeat the search.
    if (plan instanceof Join join && !Decline.isRecordedOn(join)) {
      try {
        return extend(EquiJoin.of(join));
      } catch (Decline decline) {
        decline.recordOn(join);
      }
    }
    return null;
  }

  private static boolean canCompute(List<NamedExpression> columns) {
    return columns.stream()
        .map(Expression.class::cast)
        .allMatch(column ->
            column.children().isEmpty()
                || (column.deterministic() && Columns.canHold(column.dataType())));
  }

  private DraftChain extend(EquiJoin join) throws Decline {
    Verdict verdict = judge.on(join);
    DraftChain left = side(join.join().left());
    DraftChain right = side(join.join().right());
    Optional<EquiJoin> flipped =
        left == null && right == null && isBetterFlipped(join.join())
            ? join.flipped()
            : Optional.empty();
    Optional<EquiJoin> continued = left == null ? Optional.empty() : left.continuedBy(join);
    DraftChain chain =
        left != null && continued.isPresent() ? left : new DraftChain(flipped.orElse(join), left);
    chain.join(continued.or(() -> flipped).orElse(join), right);
    verdict.confirm(chain);
    return chain;
  }

  /** A hash join streams its first lane and holds the others, so that should be the larger one. */
  private static boolean isBetterFlipped(Join join) {
    return BucketedTable.under(join.left()).isEmpty()
        && BucketedTable.under(join.right()).isEmpty()
        && Tables.bytesOrMeasured(join.right()) > 2 * Tables.bytesOrMeasured(join.left());
  }

  private @Nullable DraftChain side(LogicalPlan plan) throws Decline {
    DraftChain chain = find(plan);
    if (chain == null) {
      SparkChoice.checkLane(plan);
    }
    return chain;
  }
}
