package io.lockstep.benchmarks.kernel;

import org.apache.spark.SparkConf;
import org.apache.spark.memory.TaskMemoryManager;
import org.apache.spark.memory.UnifiedMemoryManager;
import org.apache.spark.sql.catalyst.expressions.UnsafeRow;
import org.apache.spark.sql.execution.joins.LongToUnsafeRowMap;
import org.apache.spark.unsafe.Platform;
import org.apache.spark.unsafe.map.BytesToBytesMap;

/** The maps of Spark's hash joins, told their size beforehand. Each value is a row of one long. */
final class SparkMaps {
  private static final long PAGE_BYTES = 64 << 20;

  private SparkMaps() {}

  static Index ofLongs(long[] keys) {
    LongToUnsafeRowMap map = new LongToUnsafeRowMap(memory(), 2 * keys.length, false);
    UnsafeRow value = newRow();
    for (int row = 0; row < keys.length; row++) {
      value.setLong(0, row + 1L);
      map.append(keys[row], value);
    }
    map.optimize();
    return sought -> {
      UnsafeRow result = new UnsafeRow(1);
      long sum = 0;
      for (long key : sought) {
        sum += map.getValue(key, result) == null ? 0 : result.getLong(0);
      }
      return sum;
    };
  }

  static Index ofBytes(long[] keys) {
    BytesToBytesMap map =
        new BytesToBytesMap(memory(), 2 * keys.length, Math.min(PAGE_BYTES, 64L * keys.length));
    UnsafeRow key = newRow();
    UnsafeRow value = newRow();
    for (int row = 0; row < keys.length; row++) {
      value.setLong(0, row + 1L);
      find(map, key, keys[row])
          .append(
              key.getBaseObject(),
              key.getBaseOffset(),
              key.getSizeInBytes(),
              value.getBaseObject(),
              value.getBaseOffset(),
              value.getSizeInBytes());
    }
    return sought -> {
      long sum = 0;
      for (long each : sought) {
        BytesToBytesMap.Location found = find(map, key, each);
        sum +=
            found.isDefined()
                ? Platform.getLong(found.getValueBase(), found.getValueOffset() + Long.BYTES)
                : 0;
      }
      return sum;
    };
  }

  private static BytesToBytesMap.Location find(BytesToBytesMap map, UnsafeRow row, long key) {
    row.setLong(0, key);
    return map.lookup(row.getBaseObject(), row.getBaseOffset(), row.getSizeInBytes());
  }

  private static UnsafeRow newRow() {
    return UnsafeRow.createFromByteArray(2 * Long.BYTES, 1);
  }

  private static TaskMemoryManager memory() {
    return new TaskMemoryManager(
        new UnifiedMemoryManager(new SparkConf(false), Long.MAX_VALUE, Long.MAX_VALUE / 2, 1), 0);
  }
}
