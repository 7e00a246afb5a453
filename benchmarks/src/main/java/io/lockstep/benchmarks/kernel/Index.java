package io.lockstep.benchmarks.kernel;

import io.lockstep.kernels.hash.HashTable;
import io.lockstep.kernels.hash.LockingBuild;
import io.lockstep.kernels.hash.Probe;
import io.lockstep.kernels.hash.Workers;
import io.lockstep.kernels.keys.LongKeys;

/** A map from each of some unique keys to its row. */
interface Index {
  /** The sum, over the keys that are found, of one more than the row. */
  long probe(long[] keys);

  static Index of(String kind, long[] keys, Workers workers) {
    return switch (kind) {
      case "lockstep" -> new Swiss(HashTable.build(wrap(keys), keys.length, workers));
      case "locking" -> new Swiss(LockingBuild.build(wrap(keys), keys.length, workers));
      case "linear" -> new LinearProbing(keys);
      case "LongToUnsafeRowMap" -> SparkMaps.ofLongs(keys);
      case "BytesToBytesMap" -> SparkMaps.ofBytes(keys);
      default -> throw new IllegalArgumentException("No table is called " + kind);
    };
  }

  private static LongKeys wrap(long[] values) {
    LongKeys keys = new LongKeys();
    keys.wrap(values, new byte[0], false);
    return keys;
  }

  /** Probed a batch at a time, as a join does. */
  record Swiss(HashTable table) implements Index {
    private static final int BATCH_ROWS = 4096;

    @Override
    public long probe(long[] keys) {
      Probe probe = new Probe();
      long[] values = new long[BATCH_ROWS];
      LongKeys batch = wrap(values);
      int[] rows = new int[BATCH_ROWS];
      long sum = 0;
      for (int from = 0; from < keys.length; from += BATCH_ROWS) {
        int count = Math.min(BATCH_ROWS, keys.length - from);
        System.arraycopy(keys, from, values, 0, count);
        probe.find(table, batch, count, rows);
        for (int i = 0; i < count; i++) {
          sum += rows[i] + 1;
        }
      }
      return sum;
    }
  }
}
