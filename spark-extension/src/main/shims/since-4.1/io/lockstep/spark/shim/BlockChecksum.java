package io.lockstep.spark.shim;

import java.util.stream.Stream;
import org.apache.spark.shuffle.checksum.RowBasedChecksum;
import org.apache.spark.sql.catalyst.expressions.UnsafeRow;
import org.apache.spark.sql.internal.SQLConf;
import org.apache.spark.unsafe.Platform;

/**
 * Adds up the last word of each record, which is the sum of its rows' hashes. So the result does
 * not depend on the order of the rows, or on how they fall into blocks.
 */
final class BlockChecksum extends RowBasedChecksum {
  private static final long serialVersionUID = 1;

  private long sum;

  /** One for each partition, or none if they are switched off. */
  static RowBasedChecksum[] forShuffle(int partitions, SQLConf conf) {
    return Stream.generate(BlockChecksum::new)
        .limit(Changes41.checksumsRows(conf) ? partitions : 0)
        .toArray(RowBasedChecksum[]::new);
  }

  @Override
  public long calculateRowChecksum(Object partition, Object value) {
    UnsafeRow record = (UnsafeRow) value;
    return Platform.getLong(
        record.getBaseObject(), record.getBaseOffset() + record.getSizeInBytes() - Long.BYTES);
  }

  @Override
  public void update(Object partition, Object value) {
    sum += calculateRowChecksum(partition, value);
  }

  @Override
  public long getValue() {
    return sum;
  }
}
