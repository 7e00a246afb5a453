package io.lockstep.spark.shim;

import java.io.Serializable;
import org.apache.spark.TaskContext;
import org.apache.spark.rdd.MapPartitionsRDD;
import org.apache.spark.rdd.RDD;
import scala.Function3;
import scala.collection.Iterator;
import scala.reflect.ClassTag;

/**
 * Maps the partitions of an RDD, with no wrapper around the iterators that the function returns.
 */
public final class Rdds {
  /** Runs in the task. */
  public interface PartitionFunction<T, R> extends Serializable {
    Iterator<R> apply(TaskContext task, int partition, Iterator<T> items);
  }

  private record Adapter<T, R>(PartitionFunction<T, R> function)
      implements Function3<TaskContext, Object, Iterator<T>, Iterator<R>>, Serializable {
    @Override
    public Iterator<R> apply(TaskContext task, Object partition, Iterator<T> items) {
      return function.apply(task, (Integer) partition, items);
    }
  }

  private Rdds() {}

  public static <T, R> RDD<R> map(
      RDD<T> rdd, Class<? super R> result, PartitionFunction<T, R> function) {
    return new MapPartitionsRDD<R, T>(
        rdd,
        new Adapter<>(function),
        false,
        false,
        false,
        ClassTag.apply(result),
        rdd.elementClassTag());
  }
}
