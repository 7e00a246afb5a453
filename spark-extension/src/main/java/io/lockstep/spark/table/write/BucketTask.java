package io.lockstep.spark.table.write;

import io.lockstep.spark.table.format.DataFile;
import io.lockstep.spark.table.format.Definition;
import io.lockstep.spark.table.format.PartitionValues;
import io.lockstep.spark.table.format.TableException;
import io.lockstep.spark.table.format.WriteId;
import java.io.IOException;
import java.net.URI;
import java.util.ArrayList;
import java.util.Iterator;
import java.util.List;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.fs.Path;
import org.apache.spark.TaskContext;
import org.apache.spark.api.java.function.FlatMapFunction;
import org.apache.spark.broadcast.Broadcast;
import org.apache.spark.executor.OutputMetrics;
import org.apache.spark.sql.catalyst.InternalRow;
import org.apache.spark.sql.catalyst.expressions.UnsafeRow;
import org.apache.spark.util.SerializableConfiguration;
import org.jspecify.annotations.Nullable;

/**
 * Writes one bucket's sorted rows, a file for each partition. File names hold the attempt's id, and
 * Spark hands the driver one attempt's result, so retries and speculation add nothing to a table.
 */
record BucketTask(
    URI root, WriteId write, Definition definition, Broadcast<SerializableConfiguration> settings)
    implements FlatMapFunction<Iterator<InternalRow>, byte[]> {

  @Override
  public Iterator<byte[]> call(Iterator<InternalRow> rows) throws IOException {
    Attempt attempt = new Attempt(this, TaskContext.get());
    try {
      attempt.writeAll(rows);
    } catch (IOException | RuntimeException | Error failure) {
      attempt.discard(failure);
      throw failure;
    }
    return attempt.files.stream().map(DataFile::pack).iterator();
  }

  private static final class Attempt {
    private final BucketTask task;
    private final TaskContext context;
    private final Configuration conf;
    private final RowPlacement placement;
    private final int bucket;
    private final List<DataFile> files = new ArrayList<>();
    private final List<Path> begun = new ArrayList<>();

    Attempt(BucketTask task, TaskContext context) {
      this.task = task;
      this.context = context;
      conf = task.settings.value().value();
      placement = new RowPlacement(task.definition);
      bucket = context.partitionId() % task.definition.buckets();
    }

    void writeAll(Iterator<InternalRow> rows) throws IOException {
      InternalRow row = rows.hasNext() ? rows.next() : null;
      while (row != null) {
        row = writePartition(row, rows);
      }
      OutputMetrics metrics = context.taskMetrics().outputMetrics();
      metrics.setRecordsWritten(DataFile.rows(files));
      metrics.setBytesWritten(DataFile.bytes(files));
    }

    /** Returns the first row of the next partition, if there is one. */
    private @Nullable InternalRow writePartition(InternalRow first, Iterator<InternalRow> rest)
        throws IOException {
      UnsafeRow partition = placement.partition(first).copy();
      List<@Nullable String> values =
          PartitionValues.encode(partition, task.definition.partitionSchema());
      String name = task.write.path(context.taskAttemptId(), files.size(), bucket);
      Path path = new Path(new Path(task.root), name);
      begun.add(path);
      placement.startFile();
      InternalRow row = first;
      try (ParquetSink sink = new ParquetSink(path, conf)) {
        do {
          requireInPlace(row);
          sink.write(row);
          row = rest.hasNext() ? rest.next() : null;
        } while (row != null && (values.isEmpty() || partition.equals(placement.partition(row))));
        long bytes = sink.finish();
        files.add(new DataFile(name, bucket, sink.rows(), bytes, values));
      }
      return row;
    }

    /** Spark skips the shuffle and the sort on a source's word, which can be false. */
    private void requireInPlace(InternalRow row) {
      if (!placement.isInOrder(row) || placement.bucket(row) != bucket) {
        throw new TableException(
            "The query claimed to be bucketed and sorted on the key, but its rows are not. A table"
                + " that it reads declares a layout that its files lack. Rewrite that table, or"
                + " call repartition(n) before this write.");
      }
    }

    void discard(Throwable failure) {
      for (Path path : begun) {
        try {
          path.getFileSystem(conf).delete(path, false);
        } catch (IOException e) {
          failure.addSuppressed(e);
        }
      }
    }
  }
}
