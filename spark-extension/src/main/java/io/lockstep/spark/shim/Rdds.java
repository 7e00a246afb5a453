package io.lockstep.spark.shim;

import java.io.Serializable;
import org.apache.spark.Partition;
import org.apache.spark.TaskContext;
import org.apache.spark.rdd.RDD;
import scala.collection.Iterator;
import scala.collection.immutable.Seq;
import scala.reflect.ClassTag;

/**
 * Maps the partitions of an RDD, with no wrapper around the iterators that the function returns.
 */
public final class Rdds {
  /** Runs in the task. */
  public interface PartitionFunction<T, R> extends Serializable {
    Iterator<R> apply(TaskContext task, int partition, Iterator<T> items);
  }

  private static final class Mapped<T, R> extends RDD<R> {
    private static final long serialVersionUID = 1;

    private final RDD<T> input;
    private final PartitionFunction<T, R> function;

    Mapped(RDD<T> input, Class<? super R> result, PartitionFunction<T, R> function) {
      super(input, ClassTag.apply(result));
      this.input = input;
      this.function = function;
    }

    @Override
    public Partition[] getPartitions() {
      return input.partitions();
    }

    @Override
    public Seq<String> getPreferredLocations(Partition partition) {
      return Scala.seq(input.preferredLocations(partition));
    }

    @Override
    public Iterator<R> compute(Partition partition, TaskContext task) {
      return function.apply(task, partition.index(), input.iterator(partition, task));
    }
  }

  private Rdds() {}

  public static <T, R> RDD<R> map(
      RDD<T> rdd, Class<? super R> result, PartitionFunction<T, R> function) {
    return new Mapped<>(rdd, result, function);
  }
}
