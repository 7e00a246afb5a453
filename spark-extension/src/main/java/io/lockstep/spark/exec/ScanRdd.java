package io.lockstep.spark.exec;

import io.lockstep.spark.columns.Limits;
import io.lockstep.spark.columns.Workspace;
import io.lockstep.spark.rows.Expressions;
import io.lockstep.spark.scan.BucketReader;
import io.lockstep.spark.shim.Scala;
import java.util.List;
import java.util.Map;
import org.apache.spark.Partition;
import org.apache.spark.SparkContext;
import org.apache.spark.TaskContext;
import org.apache.spark.rdd.RDD;
import org.apache.spark.sql.execution.datasources.FilePartition;
import org.apache.spark.sql.execution.metric.SQLMetric;
import org.apache.spark.sql.vectorized.ColumnarBatch;
import scala.collection.Iterator;
import scala.collection.immutable.Seq;
import scala.reflect.ClassTag;

final class ScanRdd extends RDD<ColumnarBatch> {
  private static final long serialVersionUID = 1;

  private final transient FilePartition[] files;
  private final BucketReader reader;
  private final Limits limits;
  private final Map<String, SQLMetric> metrics;

  ScanRdd(
      SparkContext context,
      FilePartition[] files,
      BucketReader reader,
      Limits limits,
      Map<String, SQLMetric> metrics) {
    super(context, Scala.seq(List.of()), ClassTag.apply(ColumnarBatch.class));
    this.files = files;
    this.reader = reader;
    this.limits = limits;
    this.metrics = metrics;
  }

  @Override
  public Partition[] getPartitions() {
    return files;
  }

  @Override
  public Seq<String> getPreferredLocations(Partition partition) {
    return Scala.seq(List.of(((FilePartition) partition).preferredLocations()));
  }

  @Override
  public Iterator<ColumnarBatch> compute(Partition partition, TaskContext task) {
    Workspace workspace = new Workspace(task, limits);
    return new SourceOutput(
        reader.open(List.of(((FilePartition) partition).files()), partition.index(), workspace),
        Expressions.types(reader.projections()),
        workspace,
        metrics);
  }
}
