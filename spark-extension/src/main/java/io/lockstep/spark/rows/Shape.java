package io.lockstep.spark.rows;

import io.lockstep.spark.columns.BatchSource;
import io.lockstep.spark.columns.Limits;
import io.lockstep.spark.shim.Scala;
import java.io.Serializable;
import java.util.List;
import org.apache.spark.rdd.RDD;
import org.apache.spark.sql.catalyst.InternalRow;
import org.apache.spark.sql.catalyst.expressions.Attribute;
import org.apache.spark.sql.execution.SparkPlan;
import org.apache.spark.sql.types.DataType;
import org.apache.spark.sql.vectorized.ColumnarBatch;
import scala.collection.Iterator;

/** What a plan's RDD holds: batches or rows, of these types. */
public record Shape(boolean columnar, List<DataType> types) implements Serializable {
  public static Shape of(SparkPlan plan) {
    return new Shape(
        plan.supportsColumnar(), Expressions.types(Scala.<Attribute>list(plan.output())));
  }

  public static RDD<?> execute(SparkPlan plan) {
    return plan.supportsColumnar() ? plan.executeColumnar() : plan.execute();
  }

  /** A partition of that RDD. Lockstep's own scans and shuffles are sources already. */
  @SuppressWarnings("unchecked")
  public BatchSource source(Iterator<?> items, Limits limits) {
    if (items instanceof BatchSource source) {
      return source;
    }
    return columnar
        ? new VectorSource((Iterator<ColumnarBatch>) items, types.size(), limits)
        : new RowSource((Iterator<InternalRow>) items, types.size(), limits);
  }
}
