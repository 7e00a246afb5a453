package io.lockstep.spark.exec;

import io.lockstep.spark.shim.Scala;
import io.lockstep.spark.shim.UnaryPlanNode;
import java.io.ByteArrayOutputStream;
import java.io.Serializable;
import java.nio.ByteBuffer;
import java.util.Iterator;
import java.util.List;
import java.util.stream.Stream;
import org.apache.spark.TaskContext;
import org.apache.spark.rdd.RDD;
import org.apache.spark.sql.catalyst.InternalRow;
import org.apache.spark.sql.catalyst.expressions.Attribute;
import org.apache.spark.sql.catalyst.expressions.Expression;
import org.apache.spark.sql.catalyst.expressions.GenericInternalRow;
import org.apache.spark.sql.catalyst.expressions.InterpretedUnsafeProjection;
import org.apache.spark.sql.catalyst.expressions.JoinedRow;
import org.apache.spark.sql.catalyst.expressions.UnsafeRow;
import org.apache.spark.sql.catalyst.plans.physical.Partitioning;
import org.apache.spark.sql.catalyst.plans.physical.SinglePartition$;
import org.apache.spark.sql.execution.SparkPlan;
import scala.collection.immutable.Seq;
import scala.reflect.ClassTag;
import scala.runtime.AbstractFunction2;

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
    byte[][] sent =
        (byte[][]) sparkContext().runJob(child.execute(), new Send(), ClassTag.apply(byte[].class));
    return new InternalRow[] {merger().merge(Stream.of(sent).flatMap(this::receive).iterator())};
  }

  private Stream<InternalRow> receive(byte[] sent) {
    Stream.Builder<InternalRow> rows = Stream.builder();
    for (ByteBuffer in = ByteBuffer.wrap(sent); in.hasRemaining(); ) {
      byte[] bytes = new byte[in.getInt()];
      in.get(bytes);
      UnsafeRow row = new UnsafeRow(child.output().size());
      row.pointTo(bytes, bytes.length);
      rows.add(row);
    }
    return rows.build();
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

  /**
   * Writes each row after its length. Given a lambda, Spark would parse two large classes in each
   * query.
   */
  private static final class Send
      extends AbstractFunction2<TaskContext, scala.collection.Iterator<InternalRow>, byte[]>
      implements Serializable {
    private static final long serialVersionUID = 1;

    @Override
    public byte[] apply(TaskContext task, scala.collection.Iterator<InternalRow> rows) {
      ByteArrayOutputStream out = new ByteArrayOutputStream();
      while (rows.hasNext()) {
        byte[] row = ((UnsafeRow) rows.next()).getBytes();
        out.writeBytes(ByteBuffer.allocate(Integer.BYTES).putInt(row.length).array());
        out.writeBytes(row);
      }
      return out.toByteArray();
    }
  }
}
