package io.lockstep.spark.table.write;

import io.lockstep.spark.table.format.DataFile;
import io.lockstep.spark.table.format.PartitionValues;
import java.io.Closeable;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.fs.Path;
import org.apache.spark.sql.catalyst.expressions.UnsafeRow;
import org.jspecify.annotations.Nullable;

/** The files of one attempt at writing a bucket. */
final class AttemptFiles {
  private record Open(String name, List<@Nullable String> partition, ParquetSink sink) {}

  private final BucketTask task;
  private final long attempt;
  private final int bucket;
  private final Configuration conf;
  private final List<Path> begun = new ArrayList<>();
  private final List<Open> open = new ArrayList<>();
  private final List<DataFile> finished = new ArrayList<>();

  AttemptFiles(BucketTask task, long attempt, int bucket) {
    this.task = task;
    this.attempt = attempt;
    this.bucket = bucket;
    this.conf = task.settings().value().value();
  }

  /** Begins a partition's file. All that are open share the memory of one row group. */
  ParquetSink begin(UnsafeRow partition) throws IOException {
    List<@Nullable String> values =
        PartitionValues.encode(partition, task.definition().partitionSchema());
    String name = task.write().path(attempt, begun.size(), bucket);
    Path path = new Path(new Path(task.root()), name);
    begun.add(path);
    ParquetSink sink = new ParquetSink(path, conf);
    open.add(new Open(name, values, sink));
    for (Open file : open) {
      file.sink.shareRowGroup(open.size());
    }
    return sink;
  }

  void finishOpenFiles() throws IOException {
    while (!open.isEmpty()) {
      Open file = open.remove(0);
      try (ParquetSink sink = file.sink) {
        long bytes = sink.finish();
        finished.add(new DataFile(file.name, bucket, sink.rows(), bytes, file.partition));
      }
    }
  }

  List<DataFile> finished() {
    return finished;
  }

  /** Closes and deletes all that it can. */
  void discard(Throwable failure) {
    List<Closeable> steps = new ArrayList<>();
    open.forEach(file -> steps.add(file.sink));
    begun.forEach(path -> steps.add(() -> path.getFileSystem(conf).delete(path, false)));
    for (Closeable step : steps) {
      try {
        step.close();
      } catch (IOException e) {
        failure.addSuppressed(e);
      }
    }
  }
}
