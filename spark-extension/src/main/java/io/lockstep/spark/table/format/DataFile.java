package io.lockstep.spark.table.format;

import java.io.Serializable;
import java.util.List;
import org.apache.spark.util.Utils;
import org.jspecify.annotations.Nullable;

/**
 * A Parquet file that holds rows of one bucket of one partition, in key order.
 *
 * @param path relative to the table's folder
 * @param partition one value for each partition column, as {@link PartitionValues} spells it
 */
public record DataFile(
    String path, int bucket, long rows, long bytes, List<@Nullable String> partition)
    implements Serializable {

  /** For the way between driver and task: Kryo cannot serialise a record. */
  public byte[] pack() {
    return Utils.serialize(this);
  }

  public static DataFile unpack(byte[] packed) {
    // With --jars, the libraries' own class loader cannot see this class.
    return Utils.deserialize(packed, DataFile.class.getClassLoader());
  }

  public static long rows(List<DataFile> files) {
    return files.stream().mapToLong(DataFile::rows).sum();
  }

  public static long bytes(List<DataFile> files) {
    return files.stream().mapToLong(DataFile::bytes).sum();
  }
}
