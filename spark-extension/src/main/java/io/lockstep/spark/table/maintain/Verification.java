package io.lockstep.spark.table.maintain;

import static org.apache.spark.sql.types.DataTypes.StringType;

import io.lockstep.spark.shim.Scala;
import io.lockstep.spark.shim.TablePlans;
import io.lockstep.spark.table.format.DataFile;
import io.lockstep.spark.table.format.Definition;
import io.lockstep.spark.table.format.Manifest;
import io.lockstep.spark.table.format.PartitionValues;
import io.lockstep.spark.table.read.Table;
import io.lockstep.spark.table.write.RowPlacement;
import java.io.FileNotFoundException;
import java.io.IOException;
import java.net.URI;
import java.util.ArrayList;
import java.util.Iterator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.fs.Path;
import org.apache.parquet.hadoop.ParquetInputFormat;
import org.apache.spark.TaskContext;
import org.apache.spark.api.java.JavaSparkContext;
import org.apache.spark.api.java.function.FlatMapFunction;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.RowFactory;
import org.apache.spark.sql.catalyst.InternalRow;
import org.apache.spark.sql.catalyst.expressions.UnsafeProjection;
import org.apache.spark.sql.catalyst.expressions.UnsafeRow;
import org.apache.spark.sql.execution.datasources.FileFormat;
import org.apache.spark.sql.execution.datasources.PartitionedFile;
import org.apache.spark.sql.execution.datasources.parquet.ParquetFileFormat;
import org.apache.spark.sql.types.StructType;
import org.apache.spark.util.SerializableConfiguration;
import scala.Function1;

/** Reads every value of every file, and gives a row for each fault. A sound table gives none. */
public final class Verification {
  public static final StructType COLUMNS =
      new StructType().add("file", StringType).add("problem", StringType).add("detail", StringType);

  private static final int TASKS_PER_CORE = 4;

  /** A task holds on to the buffers of each reader that it has opened. */
  private static final int MOST_FILES_PER_TASK = 64;

  private Verification() {}

  public static List<Row> run(Table table) throws IOException {
    Manifest manifest = table.folder().current();
    StructType schema = manifest.definition().schema();
    Configuration conf = new Configuration(table.folder().conf());
    conf.setBoolean(ParquetInputFormat.PAGE_VERIFY_CHECKSUM_ENABLED, true);
    Function1<PartitionedFile, scala.collection.Iterator<InternalRow>> reader =
        new ParquetFileFormat()
            .buildReaderWithPartitionValues(
                table.spark(),
                schema,
                new StructType(),
                schema,
                Scala.seq(List.of()),
                Scala.map(Map.of(FileFormat.OPTION_RETURNING_BATCH(), "false")),
                conf);
    JavaSparkContext context = JavaSparkContext.fromSparkContext(table.spark().sparkContext());
    int files = manifest.files().size();
    int tasks =
        Math.max(
            1 + files / MOST_FILES_PER_TASK,
            Math.min(files, context.defaultParallelism() * TASKS_PER_CORE));
    return context
        .parallelize(manifest.files().stream().map(DataFile::pack).toList(), tasks)
        .map(DataFile::unpack)
        .flatMap(
            new FileCheck(
                table.root().toUri(),
                manifest.definition(),
                new SerializableConfiguration(conf),
                reader))
        .collect();
  }

  private record FileCheck(
      URI root,
      Definition definition,
      SerializableConfiguration conf,
      Function1<PartitionedFile, scala.collection.Iterator<InternalRow>> reader)
      implements FlatMapFunction<DataFile, Row> {

    @Override
    public Iterator<Row> call(DataFile file) {
      Path path = new Path(new Path(root), file.path());
      Map<String, String> problems = new LinkedHashMap<>();
      try {
        long bytes = path.getFileSystem(conf.value()).getFileStatus(path).getLen();
        if (bytes == file.bytes()) {
          checkRows(file, reader.apply(TablePlans.wholeFile(path, bytes)), problems);
        } else {
          problems.put(
              bytes < file.bytes() ? "truncated" : "too long",
              "It has " + bytes + " bytes, and the manifest says " + file.bytes());
        }
      } catch (FileNotFoundException e) {
        problems.put("missing", "The manifest names it, but it does not exist");
      } catch (Exception e) {
        TaskContext.get().killTaskIfInterrupted();
        problems.put("unreadable", e.toString());
      }
      List<Row> rows = new ArrayList<>();
      problems.forEach(
          (problem, detail) -> rows.add(RowFactory.create(path.toString(), problem, detail)));
      return rows.iterator();
    }

    private void checkRows(
        DataFile file, scala.collection.Iterator<InternalRow> rows, Map<String, String> problems) {
      RowPlacement placement = new RowPlacement(definition);
      StructType partitionColumns = definition.partitionSchema();
      UnsafeRow partition =
          UnsafeProjection.create(partitionColumns)
              .apply(PartitionValues.decode(file.partition(), partitionColumns));
      TaskContext task = TaskContext.get();
      long count = 0;
      for (; rows.hasNext(); count++) {
        task.killTaskIfInterrupted();
        InternalRow row = rows.next();
        if (!placement.isInOrder(row)) {
          problems.putIfAbsent("out of order", "Row " + count + " has a key below the one before");
        }
        int bucket = placement.bucket(row);
        if (bucket != file.bucket()) {
          problems.putIfAbsent("wrong bucket", "Row " + count + " belongs in bucket " + bucket);
        }
        if (!partition.equals(placement.partition(row))) {
          problems.putIfAbsent(
              "wrong partition", "Row " + count + " is not in " + file.partition());
        }
      }
      if (count != file.rows()) {
        problems.put(
            "wrong row count", "It has " + count + " rows, and the manifest says " + file.rows());
      }
    }
  }
}
