package io.lockstep.spark.exec;

import io.lockstep.spark.shim.Scala;
import io.lockstep.spark.shim.UnaryPlanNode;
import java.io.Serializable;
import java.util.Iterator;
import java.util.List;
import org.apache.spark.rdd.RDD;
import org.apache.spark.sql.catalyst.InternalRow;
import org.apache.spark.sql.catalyst.expressions.Attribute;
import org.apache.spark.sql.catalyst.expressions.Expression;
import org.apache.spark.sql.catalyst.expressions.GenericInternalRow;
import org.apache.spark.sql.catalyst.expressions.InterpretedUnsafeProjection;
import org.apache.spark.sql.catalyst.expressions.JoinedRow;
import org.apache.spark.sql.catalyst.plans.physical.Partitioning;
import org.apache.spark.sql.catalyst.plans.physical.SinglePartition$;
import org.apache.spark.sql.execution.SparkPlan;
import scala.collection.immutable.Seq;

/**
 * Takes the place of the shuffle and the final aggregate that end a query. When its one row is
 * collected, the driver merges the tasks' buffers, which saves a stage.
 */
public final class LockstepTotals extends UnaryPlanNode {
  private static final long serialVersionUID = 1;

  private final Seq<Expression> initial;
  private final Seq<Expression> merges;
  private final Seq<Expression> results;

  /**
   * The merges are bound to the buffer followed by a row of the child, and the results to the
   * buffer.
   */
  public LockstepTotals(
      Seq<Expression> initial,
      Seq<Expression> merges,
      Seq<Expression> results,
      Seq<Attribute> output,
      SparkPlan child) {
    super(output, child);
    this.initial = initial;
    this.merges = merges;
    this.results = results;
  }

  @Override
  protected List<Object> arguments() {
    return List.of(initial, merges, results, output(), child);
  }

  @Override
  protected SparkPlan withInput(SparkPlan input) {
    return new LockstepTotals(initial, merges, results, output(), input);
  }

  @Override
  public Partitioning outputPartitioning() {
    return SinglePartition$.MODULE$;
  }

  @Override
  public InternalRow[] executeCollect() {
    return new InternalRow[] {merger().merge(List.of(child.executeCollect()).iterator())};
  }

  /** An RDD must stay lazy, so it has the stage after all. */
  @Override
  public RDD<InternalRow> doExecute() {
    Merger merger = merger();
    return child
        .execute()
        .toJavaRDD()
        .map(InternalRow::copy)
        .repartition(1)
        .mapPartitions(buffers -> List.of(merger.merge(buffers)).iterator())
        .rdd();
  }

  private Merger merger() {
    return new Merger(Scala.list(initial), Scala.list(merges), Scala.list(results));
  }

  /** There are too few rows for generated code to pay. */
  private record Merger(List<Expression> initial, List<Expression> merges, List<Expression> results)
      implements Serializable {
    InternalRow merge(Iterator<InternalRow> buffers) {
      InternalRow total = evaluate(initial, InternalRow.empty());
      while (buffers.hasNext()) {
        total = evaluate(merges, new JoinedRow(total, buffers.next()));
      }
      return InterpretedUnsafeProjection.createProjection(Scala.seq(results)).apply(total);
    }

    private static InternalRow evaluate(List<Expression> expressions, InternalRow input) {
      return new GenericInternalRow(
          expressions.stream().map(expression -> expression.eval(input)).toArray());
    }
  }
}
