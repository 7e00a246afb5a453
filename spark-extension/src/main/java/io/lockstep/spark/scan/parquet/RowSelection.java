package io.lockstep.spark.scan.parquet;

import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import org.apache.parquet.ParquetReadOptions;
import org.apache.parquet.filter2.compat.FilterCompat;
import org.apache.parquet.filter2.compat.RowGroupFilter;
import org.apache.parquet.filter2.compat.RowGroupFilter.FilterLevel;
import org.apache.parquet.filter2.predicate.FilterPredicate;
import org.apache.parquet.hadoop.ParquetFileReader;
import org.apache.parquet.hadoop.metadata.BlockMetaData;
import org.apache.parquet.hadoop.metadata.ColumnPath;
import org.apache.parquet.internal.filter2.columnindex.ColumnIndexFilter;
import org.apache.parquet.internal.filter2.columnindex.RowRanges;

/** The row groups that a filter leaves, and the ranges of rows, numbered through those groups. */
record RowSelection(List<BlockMetaData> rowGroups, List<Range> ranges) {
  record Range(long from, long to) {}

  static RowSelection all(ParquetFileReader reader) {
    long rows = reader.getRowGroups().stream().mapToLong(BlockMetaData::getRowCount).sum();
    return new RowSelection(reader.getRowGroups(), List.of(new Range(0, rows)));
  }

  static RowSelection filtered(
      ParquetFileReader reader, FilterPredicate predicate, ParquetReadOptions options) {
    FilterCompat.Filter filter = FilterCompat.get(predicate);
    List<BlockMetaData> all = reader.getRowGroups();
    List<BlockMetaData> kept = RowGroupFilter.filterRowGroups(levels(options), filter, all, reader);
    Set<ColumnPath> paths = new HashSet<>();
    reader
        .getFileMetaData()
        .getSchema()
        .getPaths()
        .forEach(path -> paths.add(ColumnPath.get(path)));
    List<Range> ranges = new ArrayList<>();
    long first = 0;
    for (BlockMetaData rowGroup : kept) {
      long rows = rowGroup.getRowCount();
      if (options.useColumnIndexFilter() && rows > 0) {
        RowRanges pages =
            ColumnIndexFilter.calculateRowRanges(
                filter, reader.getColumnIndexStore(all.indexOf(rowGroup)), paths, rows);
        for (RowRanges.Range range : pages.getRanges()) {
          ranges.add(new Range(first + range.from, first + range.to + 1));
        }
      } else {
        ranges.add(new Range(first, first + rows));
      }
      first += rows;
    }
    return new RowSelection(kept, ranges);
  }

  private static List<FilterLevel> levels(ParquetReadOptions options) {
    List<FilterLevel> levels = new ArrayList<>();
    if (options.useStatsFilter()) {
      levels.add(FilterLevel.STATISTICS);
    }
    if (options.useDictionaryFilter()) {
      levels.add(FilterLevel.DICTIONARY);
    }
    if (options.useBloomFilter()) {
      levels.add(FilterLevel.BLOOMFILTER);
    }
    return levels;
  }
}
