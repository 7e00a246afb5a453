package io.lockstep.spark.plan;

import java.util.List;
import java.util.Optional;
import org.apache.spark.sql.catalyst.expressions.Expression;
import org.apache.spark.sql.catalyst.plans.logical.LogicalPlan;
import org.jspecify.annotations.Nullable;

/** A future child of a join node. */
final class DraftLane {
  final LogicalPlan plan;

  /** Set if the lane is itself a chain, on another key. */
  final @Nullable DraftChain chain;

  /** The plan's output, then any computed keys. */
  final List<Expression> columns;

  /** By part of the key. */
  private List<Expression> key;

  private @Nullable BucketedTable table;
  private boolean examined;
  private @Nullable Placement placement;

  DraftLane(
      LogicalPlan plan,
      @Nullable DraftChain chain,
      List<Expression> columns,
      List<Expression> key) {
    this.plan = plan;
    this.chain = chain;
    this.columns = columns;
    this.key = key;
  }

  /** Null unless the lane only filters and projects a bucketed table. */
  @Nullable BucketedTable table() {
    if (!examined) {
      table = BucketedTable.under(plan).orElse(null);
      examined = true;
    }
    return table;
  }

  List<Expression> key() {
    return key;
  }

  void renumber(List<Integer> order) {
    key = order.stream().map(key::get).toList();
    placement = null;
  }

  /** Kept, since each join of a long chain of small tables asks again. */
  Placement placementAsTable() {
    if (placement == null) {
      placement = Placement.of(this, Optional.empty());
    }
    return placement;
  }
}
