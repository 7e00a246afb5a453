package io.lockstep.spark.table.write;

import io.lockstep.spark.shim.Scala;
import java.io.IOException;
import java.util.Collections;
import java.util.HashMap;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import org.apache.spark.SparkEnv;
import org.apache.spark.sql.catalyst.InternalRow;
import org.apache.spark.sql.catalyst.expressions.RowOrdering;
import org.apache.spark.sql.catalyst.expressions.UnsafeProjection;
import org.apache.spark.sql.catalyst.expressions.UnsafeRow;
import org.apache.spark.sql.execution.UnsafeExternalRowSorter;
import org.apache.spark.sql.execution.UnsafeExternalRowSorter.PrefixComputer;
import org.apache.spark.sql.types.StructType;
import org.apache.spark.util.collection.unsafe.sort.PrefixComparators;
import org.jspecify.annotations.Nullable;

/**
 * Rows for which a task had no file open. They wait in Spark's sorter, which spills, and come back
 * one partition after another, each in the order in which its rows arrived.
 */
final class Backlog implements AutoCloseable {
  /** A row sorts by its partition's number over its own. */
  private static final int ROW_BITS = 40;

  private final StructType schema;

  private final Map<UnsafeRow, Long> partitions = new HashMap<>();
  private final PrefixComputer.Prefix place = new PrefixComputer.Prefix();
  private @Nullable UnsafeProjection toUnsafe;
  private @Nullable UnsafeExternalRowSorter sorter;
  private long rows;

  Backlog(StructType schema) {
    this.schema = schema;
  }

  void add(UnsafeRow partition, InternalRow row) throws IOException {
    Long first = partitions.get(partition);
    if (first == null) {
      first = (long) partitions.size() << ROW_BITS;
      partitions.put(partition.copy(), first);
    }
    place.value = first + rows++;
    if (sorter == null || toUnsafe == null) {
      toUnsafe = UnsafeProjection.create(schema);
      sorter = newSorter();
    }
    sorter.insertRow(toUnsafe.apply(row));
  }

  Iterator<InternalRow> byPartition() throws IOException {
    return sorter == null ? Collections.emptyIterator() : Scala.iterator(sorter.sort());
  }

  private UnsafeExternalRowSorter newSorter() throws IOException {
    return UnsafeExternalRowSorter.create(
        schema,
        RowOrdering.createNaturalAscendingOrdering(Scala.seq(List.of())),
        PrefixComparators.LONG,
        new PrefixComputer() {
          @Override
          public Prefix computePrefix(InternalRow row) {
            return place;
          }
        },
        SparkEnv.get().memoryManager().pageSizeBytes(),
        /* canUseRadixSort= */ true);
  }

  @Override
  public void close() {
    if (sorter != null) {
      sorter.cleanupResources();
    }
  }
}
