package io.lockstep.spark.table.write;

import io.lockstep.spark.shim.Scala;
import io.lockstep.spark.table.format.DataFile;
import io.lockstep.spark.table.format.Definition;
import io.lockstep.spark.table.format.PartitionValues;
import io.lockstep.spark.table.read.Table;
import java.util.Map;
import java.util.Objects;
import java.util.function.Predicate;
import org.apache.spark.sql.catalyst.InternalRow;
import org.apache.spark.sql.internal.SQLConf;
import org.apache.spark.sql.types.StructType;
import org.apache.spark.sql.util.PartitioningUtils;
import org.jspecify.annotations.Nullable;

/** The values in a PARTITION (...) clause, by column, as they were typed. */
public record PartitionClause(Map<String, @Nullable String> values) {
  int size() {
    return values.size();
  }

  /** Tests whether a file is in a partition that has these values. */
  public Predicate<DataFile> files(Definition definition, SQLConf conf) {
    StructType columns = definition.partitionSchema();
    Predicate<DataFile> matches = file -> true;
    for (Map.Entry<String, @Nullable String> entry :
        Scala.map(
                PartitioningUtils.normalizePartitionSpec(
                    Scala.map(values), columns, Table.FORMAT, conf.resolver()))
            .entrySet()) {
      int column = columns.fieldIndex(entry.getKey());
      String value =
          PartitionValues.encode(
              PartitioningUtils.castPartitionSpec(
                      entry.getValue(), columns.apply(column).dataType(), conf)
                  .eval(InternalRow.empty()));
      matches = matches.and(file -> Objects.equals(value, file.partition().get(column)));
    }
    return matches;
  }
}
