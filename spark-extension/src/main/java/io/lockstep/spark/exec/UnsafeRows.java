package io.lockstep.spark.exec;

import io.lockstep.spark.rows.Expressions;
import io.lockstep.spark.shim.Scala;
import java.util.List;
import org.apache.spark.api.java.JavaRDD;
import org.apache.spark.rdd.RDD;
import org.apache.spark.sql.catalyst.InternalRow;
import org.apache.spark.sql.catalyst.expressions.UnsafeProjection;
import org.apache.spark.sql.types.DataType;
import org.apache.spark.sql.vectorized.ColumnarBatch;
import scala.collection.Iterator;
import scala.jdk.javaapi.CollectionConverters;
import scala.reflect.ClassTag;

/** Turns batches into Spark's rows. */
final class UnsafeRows {
  private UnsafeRows() {}

  static RDD<InternalRow> of(RDD<ColumnarBatch> batches, List<DataType> types) {
    return JavaRDD.fromRDD(batches, ClassTag.apply(ColumnarBatch.class))
        .<InternalRow>mapPartitions(
            partition -> {
              UnsafeProjection projection =
                  UnsafeProjection.create(Scala.seq(Expressions.references(types)));
              Iterator<InternalRow> rows =
                  CollectionConverters.asScala(partition)
                      .flatMap(batch -> CollectionConverters.asScala(batch.rowIterator()));
              return CollectionConverters.asJava(rows.<InternalRow>map(projection));
            })
        .rdd()
        .retag(InternalRow.class);
  }
}
