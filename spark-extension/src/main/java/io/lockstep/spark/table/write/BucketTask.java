package io.lockstep.spark.table.write;

import io.lockstep.spark.table.format.DataFile;
import io.lockstep.spark.table.format.Definition;
import io.lockstep.spark.table.format.TableException;
import io.lockstep.spark.table.format.WriteId;
import java.io.IOException;
import java.net.URI;
import java.util.HashMap;
import java.util.Iterator;
import java.util.Map;
import org.apache.spark.TaskContext;
import org.apache.spark.api.java.function.FlatMapFunction;
import org.apache.spark.broadcast.Broadcast;
import org.apache.spark.executor.OutputMetrics;
import org.apache.spark.sql.catalyst.InternalRow;
import org.apache.spark.sql.catalyst.expressions.UnsafeRow;
import org.apache.spark.util.SerializableConfiguration;

/**
 * Writes one bucket's sorted rows, a file for each partition. File names hold the attempt's id, and
 * Spark hands the driver one attempt's result, so retries and speculation add nothing to a table.
 *
 * @param interleaved whether the rows are sorted by the key alone, and not by partition first
 */
record BucketTask(
    URI root,
    WriteId write,
    Definition definition,
    boolean interleaved,
    Broadcast<SerializableConfiguration> settings)
    implements FlatMapFunction<Iterator<InternalRow>, byte[]> {
  /** Each column of an open file has a dictionary and a page, which Spark does not account for. */
  private static final int MOST_OPEN_COLUMNS = 128;

  private static final int MOST_OPEN_FILES = 32;

  @Override
  public Iterator<byte[]> call(Iterator<InternalRow> rows) throws IOException {
    TaskContext context = TaskContext.get();
    int bucket = context.partitionId() % definition.buckets();
    AttemptFiles files = new AttemptFiles(this, context.taskAttemptId(), bucket);
    Attempt attempt = new Attempt(definition, bucket, new RowPlacement(definition), files);
    try {
      if (interleaved) {
        attempt.writeSideBySide(rows);
      } else {
        attempt.writeInTurn(rows);
      }
    } catch (Throwable failure) {
      files.discard(failure);
      throw failure;
    }
    OutputMetrics metrics = context.taskMetrics().outputMetrics();
    metrics.setRecordsWritten(DataFile.rows(files.finished()));
    metrics.setBytesWritten(DataFile.bytes(files.finished()));
    return files.finished().stream().map(DataFile::pack).iterator();
  }

  private record Attempt(
      Definition definition, int bucket, RowPlacement placement, AttemptFiles files) {
    /** Takes one partition's rows after another's. */
    void writeInTurn(Iterator<InternalRow> rows) throws IOException {
      boolean partitioned = !definition.partitionBy().isEmpty();
      InternalRow row = rows.hasNext() ? rows.next() : null;
      while (row != null) {
        UnsafeRow partition = placement.partition(row).copy();
        ParquetSink sink = files.begin(partition);
        placement.startFile();
        do {
          requireInPlace(row);
          sink.write(row);
          row = rows.hasNext() ? rows.next() : null;
        } while (row != null && (!partitioned || partition.equals(placement.partition(row))));
        files.finishOpenFiles();
      }
    }

    /** Keeps the files of the first partitions open, and writes any others afterwards. */
    void writeSideBySide(Iterator<InternalRow> rows) throws IOException {
      Map<UnsafeRow, ParquetSink> sinks = new HashMap<>();
      int columns = 0;
      try (Backlog backlog = new Backlog(definition.schema())) {
        while (rows.hasNext()) {
          InternalRow row = rows.next();
          requireInPlace(row);
          UnsafeRow partition = placement.partition(row);
          ParquetSink sink = sinks.get(partition);
          if (sink == null
              && sinks.size() < MOST_OPEN_FILES
              && (sinks.size() + 1) * columns <= MOST_OPEN_COLUMNS) {
            sink = files.begin(partition);
            sinks.put(partition.copy(), sink);
            columns = sink.columns();
          }
          if (sink == null) {
            backlog.add(partition, row);
          } else {
            sink.write(row);
          }
        }
        files.finishOpenFiles();
        writeInTurn(backlog.byPartition());
      }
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
  }
}
