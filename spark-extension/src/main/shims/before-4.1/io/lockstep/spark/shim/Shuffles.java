package io.lockstep.spark.shim;

import org.apache.spark.PartitionIdPassthrough;
import org.apache.spark.ShuffleDependency;
import org.apache.spark.rdd.RDD;
import org.apache.spark.shuffle.ShuffleHandle;
import org.apache.spark.sql.catalyst.InternalRow;
import org.apache.spark.sql.execution.UnsafeRowSerializer;
import org.apache.spark.sql.execution.exchange.ShuffleExchangeExec;
import org.apache.spark.sql.execution.metric.SQLMetric;
import org.apache.spark.sql.internal.SQLConf;
import scala.Option;
import scala.Product2;
import scala.reflect.ClassTag;

/** Spark's shuffle, for records that know their partition. */
public final class Shuffles {
  private Shuffles() {}

  /** The records' bytes are moved as they are, and need not be valid rows. */
  public static ShuffleDependency<Object, InternalRow, InternalRow> dependency(
      RDD<Product2<Object, InternalRow>> records,
      int partitions,
      scala.collection.immutable.Map<String, SQLMetric> metrics,
      SQLConf conf) {
    return new ShuffleDependency<Object, InternalRow, InternalRow>(
        records,
        new PartitionIdPassthrough(partitions),
        new UnsafeRowSerializer(0, null),
        Option.empty(),
        Option.empty(),
        false,
        Changes40.blockWriter(ShuffleExchangeExec.createShuffleWriteProcessor(metrics)),
        ClassTag.apply(int.class),
        ClassTag.apply(InternalRow.class),
        ClassTag.apply(InternalRow.class)) {
      @Override
      public ShuffleHandle shuffleHandle() {
        return ShuffleWriters.writingOnce(super.shuffleHandle(), this);
      }
    };
  }
}
