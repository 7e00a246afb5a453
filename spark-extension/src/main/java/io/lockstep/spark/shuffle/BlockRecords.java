package io.lockstep.spark.shuffle;

import io.lockstep.spark.columns.Batch;
import io.lockstep.spark.columns.BatchSource;
import io.lockstep.spark.columns.Block;
import io.lockstep.spark.columns.BlockSplitter;
import io.lockstep.spark.columns.Column;
import io.lockstep.spark.columns.Limits;
import io.lockstep.spark.columns.RowHasher;
import io.lockstep.spark.columns.Workspace;
import io.lockstep.spark.rows.Shape;
import io.lockstep.spark.shim.Rdds;
import io.lockstep.spark.shim.ShuffleWriters;
import java.util.List;
import java.util.NoSuchElementException;
import org.apache.spark.TaskContext;
import org.apache.spark.sql.catalyst.InternalRow;
import org.apache.spark.sql.catalyst.expressions.Expression;
import org.apache.spark.sql.catalyst.expressions.UnsafeRow;
import org.apache.spark.sql.execution.metric.SQLMetric;
import org.apache.spark.util.TaskCompletionListener;
import org.jspecify.annotations.Nullable;
import scala.Product2;
import scala.Tuple2;
import scala.collection.AbstractIterator;
import scala.collection.Iterator;

/** A map task's rows, as records of a partition number and a block. */
final class BlockRecords extends AbstractIterator<Product2<Object, InternalRow>> {
  /**
   * Starts each map task.
   *
   * @param key what the rows are hashed by, bound to their columns
   * @param checksums whether each record ends in the sum of its rows' hashes
   */
  record Writer(
      Shape shape,
      List<Expression> key,
      int partitions,
      Limits limits,
      boolean checksums,
      SQLMetric rows,
      SQLMetric dataSize,
      SQLMetric peakMemory)
      implements Rdds.PartitionFunction<InternalRow, Product2<Object, InternalRow>> {
    @Override
    public Iterator<Product2<Object, InternalRow>> apply(
        TaskContext task, int partition, Iterator<InternalRow> items) {
      return new BlockRecords(
          this, shape.source(items, limits), partition, new Workspace(task, limits));
    }
  }

  private final Writer writer;
  private final Workspace workspace;
  private final RowHasher hasher = new RowHasher();
  private final UnsafeRow record = new UnsafeRow(0);
  private final boolean copies;
  private @Nullable BlockSplitter splitter;
  private @Nullable Block ready;

  private BlockRecords(Writer writer, BatchSource source, int partition, Workspace workspace) {
    this.writer = writer;
    this.workspace = workspace;
    this.copies = ShuffleWriters.mayKeepRecords(writer.partitions);
    workspace.task().addTaskCompletionListener((TaskCompletionListener) task -> close());
    splitter =
        new BlockSplitter(
            source,
            new SparkRouter(writer.shape.types(), writer.key, writer.partitions, partition),
            workspace);
  }

  @Override
  public boolean hasNext() {
    ready = ready == null && splitter != null ? splitter.nextBlock() : ready;
    if (ready == null) {
      close();
    }
    return ready != null;
  }

  @Override
  public Product2<Object, InternalRow> next() {
    Block block = hasNext() ? ready : null;
    if (block == null || splitter == null) {
      throw new NoSuchElementException();
    }
    ready = null;
    count(splitter.rows());
    if (writer.checksums) {
      block.setLastWord(hasher.sum(splitter.rows()));
    }
    block.show(record);
    return new Tuple2<>(block.slice() % writer.partitions, copies ? record.copy() : record);
  }

  private void count(Batch rows) {
    long bytes = (long) rows.size() * UnsafeRow.calculateBitSetWidthInBytes(rows.columns().length);
    for (Column column : rows.columns()) {
      bytes += column.bytesInRows();
    }
    writer.rows.add(rows.size());
    writer.dataSize.add(bytes);
  }

  private void close() {
    if (splitter != null) {
      splitter = null;
      writer.peakMemory.add(workspace.peakBytes());
      workspace.task().taskMetrics().incPeakExecutionMemory(workspace.peakBytes());
    }
    workspace.close();
  }
}
