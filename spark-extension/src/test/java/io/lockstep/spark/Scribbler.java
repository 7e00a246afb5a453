package io.lockstep.spark;

import io.lockstep.spark.exec.LockstepJoin;
import io.lockstep.spark.shim.Scala;
import io.lockstep.spark.shim.UnaryPlanNode;
import java.util.ArrayList;
import java.util.Iterator;
import java.util.List;
import org.apache.spark.api.java.JavaRDD;
import org.apache.spark.rdd.RDD;
import org.apache.spark.sql.SparkSessionExtensions;
import org.apache.spark.sql.catalyst.InternalRow;
import org.apache.spark.sql.catalyst.expressions.SortOrder;
import org.apache.spark.sql.catalyst.plans.physical.Partitioning;
import org.apache.spark.sql.catalyst.rules.Rule;
import org.apache.spark.sql.execution.ColumnarRule;
import org.apache.spark.sql.execution.RowToColumnConverter;
import org.apache.spark.sql.execution.SparkPlan;
import org.apache.spark.sql.execution.vectorized.OnHeapColumnVector;
import org.apache.spark.sql.types.StringType;
import org.apache.spark.sql.types.StructType;
import org.apache.spark.sql.vectorized.ColumnarBatch;
import scala.Function1;
import scala.collection.immutable.Seq;
import scala.reflect.ClassTag;
import scala.runtime.BoxedUnit;

/**
 * Stands between a join and each lane when {@link #SETTING} is true. It passes the lane on in
 * Spark's own vectors, and overwrites each batch as soon as it is asked whether there is another.
 */
public final class Scribbler extends UnaryPlanNode {
  static final String SETTING = "test.scribble";
  private static final long serialVersionUID = 1;

  /** Injects the rule. */
  public static final class Extension extends ColumnarRule
      implements Function1<SparkSessionExtensions, BoxedUnit> {
    @Override
    public BoxedUnit apply(SparkSessionExtensions extensions) {
      extensions.injectColumnar(session -> this);
      return BoxedUnit.UNIT;
    }

    @Override
    public Rule<SparkPlan> preColumnarTransitions() {
      return new Rule<>() {
        @Override
        public SparkPlan apply(SparkPlan plan) {
          boolean wraps =
              plan instanceof LockstepJoin
                  && Boolean.parseBoolean(conf().getConfString(SETTING, "false"));
          return plan.mapChildren(child -> wraps ? new Scribbler(apply(child)) : apply(child));
        }
      };
    }
  }

  public Scribbler(SparkPlan child) {
    super(Scala.seq(child.output()), child);
  }

  @Override
  public RDD<ColumnarBatch> doExecuteColumnar() {
    StructType schema = schema().asNullable();
    return JavaRDD.fromRDD(child.executeColumnar(), ClassTag.apply(ColumnarBatch.class))
        .mapPartitions(batches -> scribbling(batches, schema))
        .rdd();
  }

  private static Iterator<ColumnarBatch> scribbling(
      Iterator<ColumnarBatch> batches, StructType schema) {
    RowToColumnConverter converter = new RowToColumnConverter(schema);
    List<OnHeapColumnVector> given = new ArrayList<>();
    return new Iterator<>() {
      @Override
      public boolean hasNext() {
        for (OnHeapColumnVector vector : given) {
          if (vector.dataType() instanceof StringType) {
            vector.arrayData().putBytes(0, vector.arrayData().getElementsAppended(), (byte) '#');
          }
          // Any later read of a closed vector fails.
          vector.close();
        }
        given.clear();
        return batches.hasNext();
      }

      @Override
      public ColumnarBatch next() {
        ColumnarBatch batch = batches.next();
        OnHeapColumnVector[] vectors = OnHeapColumnVector.allocateColumns(batch.numRows(), schema);
        batch.rowIterator().forEachRemaining(row -> converter.convert(row, vectors));
        given.addAll(List.of(vectors));
        return new ColumnarBatch(vectors, batch.numRows());
      }
    };
  }

  @Override
  public boolean supportsColumnar() {
    return true;
  }

  @Override
  public RDD<InternalRow> doExecute() {
    throw new UnsupportedOperationException();
  }

  @Override
  public Partitioning outputPartitioning() {
    return child.outputPartitioning();
  }

  @Override
  public Seq<SortOrder> outputOrdering() {
    return Scala.seq(child.outputOrdering());
  }

  @Override
  protected List<Object> arguments() {
    return List.of(child);
  }

  @Override
  protected SparkPlan withInput(SparkPlan input) {
    return new Scribbler(input);
  }
}
