package io.lockstep.spark.scan;

import io.lockstep.spark.columns.BatchSource;
import io.lockstep.spark.columns.Concatenated;
import io.lockstep.spark.columns.KeyColumn;
import io.lockstep.spark.columns.Workspace;
import io.lockstep.spark.rows.BatchFilter;
import io.lockstep.spark.rows.Expressions;
import io.lockstep.spark.rows.ProjectedSource;
import io.lockstep.spark.scan.parquet.FileOpener;
import io.lockstep.spark.sort.MergedSource;
import io.lockstep.spark.sort.Order;
import io.lockstep.spark.sort.RunSortedSource;
import io.lockstep.spark.sort.SortedSource;
import java.io.Serializable;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Supplier;
import org.apache.spark.sql.catalyst.expressions.Expression;
import org.apache.spark.sql.execution.datasources.PartitionedFile;
import org.apache.spark.sql.types.DataType;

/**
 * Reads a task's files as one stream in key order. All expressions are bound to the files' columns.
 *
 * @param filters conjuncts
 * @param projections the output columns
 * @param key what the output is ordered by, if anything
 * @param sortedOrdinal the column that the files claim to be sorted by, if it leads the key, or -1
 */
public record BucketReader(
    ScanFiles files,
    List<Expression> filters,
    List<Expression> projections,
    List<Expression> key,
    int sortedOrdinal)
    implements Serializable {

  public BatchSource open(List<PartitionedFile> bucket, int partition, Workspace workspace) {
    List<DataType> types = files.types();
    BatchFilter filter = new BatchFilter(filters, types, partition, workspace);
    int readRows = MergedSource.readRows(sortedOrdinal < 0 ? 1 : bucket.size(), workspace.limits());
    FileOpener opener = files.opener(workspace);
    List<Supplier<BatchSource>> inputs =
        bucket.stream()
            .<Supplier<BatchSource>>map(file ->
                () ->
                    filter.apply(
                        new BucketFile(files, opener, file, sortedOrdinal, readRows, workspace)))
            .toList();
    BatchSource rows =
        sortedOrdinal < 0
            ? new Concatenated(inputs.stream().map(Supplier::get).toList())
            : new MergedSource(
                new Order(types, List.of(new KeyColumn(sortedOrdinal)), workspace), inputs);
    if (key.isEmpty() || (sortedOrdinal >= 0 && key.size() == 1)) {
      return ProjectedSource.of(types, projections, partition, workspace.limits()).apply(rows);
    }
    return sortByWholeKey(rows, partition, workspace);
  }

  private BatchSource sortByWholeKey(BatchSource rows, int partition, Workspace workspace) {
    List<Expression> columns = new ArrayList<>(projections);
    List<KeyColumn> keyColumns =
        key.stream().map(part -> new KeyColumn(Expressions.indexOrAdd(columns, part))).toList();
    List<DataType> types = Expressions.types(columns);
    Order order = new Order(types, keyColumns, workspace);
    BatchSource projected =
        ProjectedSource.of(files.types(), columns, partition, workspace.limits()).apply(rows);
    BatchSource sorted =
        sortedOrdinal < 0
            ? new SortedSource(order, projected)
            : new RunSortedSource(order, projected);
    List<Expression> output = Expressions.references(types.subList(0, projections.size()));
    return ProjectedSource.of(types, output, partition, workspace.limits()).apply(sorted);
  }
}
