package io.lockstep.spark.exec;

import io.lockstep.spark.rows.Expressions;
import io.lockstep.spark.shim.PlanNode;
import io.lockstep.spark.shim.Scala;
import java.util.List;
import org.apache.spark.rdd.RDD;
import org.apache.spark.sql.catalyst.InternalRow;
import org.apache.spark.sql.catalyst.expressions.Attribute;
import org.apache.spark.sql.catalyst.expressions.Expression;
import org.apache.spark.sql.catalyst.expressions.SortOrder;
import org.apache.spark.sql.catalyst.plans.physical.HashPartitioning;
import org.apache.spark.sql.catalyst.plans.physical.Partitioning;
import org.apache.spark.sql.catalyst.plans.physical.UnknownPartitioning;
import scala.collection.immutable.Seq;

/** Gives batches in a layout that was settled when it was planned, with no shuffle under it. */
public abstract sealed class LaneNode extends PlanNode
    permits LockstepScan, LockstepProject, LockstepUnion, LockstepFirstRows {
  private static final long serialVersionUID = 1;

  final LaneLayout layout;
  final Seq<Attribute> output;

  LaneNode(LaneLayout layout, Seq<Attribute> output) {
    this.layout = layout;
    this.output = output;
  }

  @Override
  public final Seq<Attribute> output() {
    return output;
  }

  @Override
  public final Partitioning outputPartitioning() {
    return layout.isBucketed()
        ? new HashPartitioning(
            Scala.seq(Expressions.substitute(layout.bucketKey(), Scala.list(output))),
            layout.tasks())
        : new UnknownPartitioning(0);
  }

  @Override
  public final Seq<SortOrder> outputOrdering() {
    return Scala.seq(order().stream().map(part -> ascending(List.of(part))).toList());
  }

  final List<Expression> order() {
    return Expressions.substitute(layout.key(), Scala.list(output));
  }

  @Override
  public final boolean supportsColumnar() {
    return true;
  }

  @Override
  public final RDD<InternalRow> doExecute() {
    throw new UnsupportedOperationException(nodeName() + " gives only batches");
  }
}
