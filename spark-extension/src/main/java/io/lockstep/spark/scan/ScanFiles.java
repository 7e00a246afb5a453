package io.lockstep.spark.scan;

import io.lockstep.spark.columns.Batch;
import io.lockstep.spark.columns.BatchSource;
import io.lockstep.spark.columns.BytesColumn;
import io.lockstep.spark.columns.Workspace;
import io.lockstep.spark.rows.RowSource;
import io.lockstep.spark.rows.VectorSource;
import io.lockstep.spark.scan.parquet.FileOpener;
import io.lockstep.spark.scan.parquet.ParquetSettings;
import io.lockstep.spark.shim.Scala;
import java.io.Closeable;
import java.io.IOException;
import java.io.Serializable;
import java.io.UncheckedIOException;
import java.util.Arrays;
import java.util.List;
import java.util.stream.Stream;
import org.apache.spark.broadcast.Broadcast;
import org.apache.spark.sql.catalyst.InternalRow;
import org.apache.spark.sql.execution.FileSourceScanExec;
import org.apache.spark.sql.execution.datasources.HadoopFsRelation;
import org.apache.spark.sql.execution.datasources.PartitionedFile;
import org.apache.spark.sql.execution.datasources.parquet.ParquetOptions;
import org.apache.spark.sql.internal.SQLConf;
import org.apache.spark.sql.types.DataType;
import org.apache.spark.sql.types.StructField;
import org.apache.spark.sql.types.StructType;
import org.apache.spark.sql.vectorized.ColumnarBatch;
import org.apache.spark.util.SerializableConfiguration;
import scala.Function1;
import scala.collection.Iterator;

/**
 * What a task needs to open the files of a scan, with Lockstep's decoder or with Spark's reader.
 */
public record ScanFiles(
    StructType stored,
    StructType partitions,
    ParquetSettings settings,
    Broadcast<SerializableConfiguration> hadoop,
    Function1<PartitionedFile, Iterator<InternalRow>> sparkReader,
    boolean sparkGivesBatches)
    implements Serializable {
  private static final long USUAL_ROW_GROUP_BYTES = 128 << 20;

  /** Runs on the driver, once the scan's subqueries have their results. */
  public static ScanFiles of(FileSourceScanExec scan) {
    HadoopFsRelation relation = scan.relation();
    SQLConf conf = relation.sparkSession().sessionState().conf();
    ScanBroadcasts shared = ScanBroadcasts.of(relation);
    boolean batches = relation.fileFormat().supportBatch(relation.sparkSession(), scan.schema());
    return new ScanFiles(
        scan.requiredSchema(),
        relation.partitionSchema(),
        ParquetSettings.of(
            conf,
            new ParquetOptions(relation.options(), conf),
            Scala.list(scan.pushedDownFilters())),
        shared.hadoop(),
        shared.sparkReader(scan, batches),
        batches);
  }

  /** The stored columns, then the partition columns. */
  List<DataType> types() {
    return Stream.of(stored, partitions)
        .flatMap(schema -> Arrays.stream(schema.fields()))
        .map(StructField::dataType)
        .toList();
  }

  FileOpener opener(Workspace workspace) {
    return new FileOpener(hadoop.value().value(), settings, workspace);
  }

  Batch partitionValues(PartitionedFile file) {
    Batch values =
        new Batch(Arrays.stream(partitions.fields()).map(StructField::dataType).toList());
    for (int i = 0; i < partitions.size(); i++) {
      values.column(i).append(file.partitionValues(), i);
      if (values.column(i) instanceof BytesColumn bytes) {
        bytes.freeze();
      }
    }
    return values;
  }

  @SuppressWarnings("unchecked") // Spark's reader passes batches off as rows.
  BatchSource openWithSpark(PartitionedFile file, Workspace workspace) {
    Iterator<InternalRow> rows = sparkReader.apply(file);
    int width = stored.size() + partitions.size();
    BatchSource source =
        sparkGivesBatches
            ? new VectorSource(
                (Iterator<ColumnarBatch>) (Iterator<?>) rows, width, workspace.limits())
            : new RowSource(rows, width, workspace.limits());
    Workspace.Holding holding = workspace.newHolding();
    // Spark's reader loads a row group whole.
    holding.update(Math.min(file.fileSize(), USUAL_ROW_GROUP_BYTES));
    return new BatchSource() {
      @Override
      public boolean read(Batch into) {
        int before = into.size();
        boolean more = source.read(into);
        workspace.task().taskMetrics().inputMetrics().incRecordsRead(into.size() - before);
        return more;
      }

      @Override
      public void close() {
        holding.update(0);
        try {
          ((Closeable) rows).close();
        } catch (IOException e) {
          throw new UncheckedIOException(e);
        }
      }
    };
  }
}
