package io.lockstep.spark.table;

import io.lockstep.spark.table.sql.Inserts;
import io.lockstep.spark.table.write.PartitionClause;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.Map;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.execution.datasources.HadoopFsRelation;
import org.apache.spark.sql.sources.InsertableRelation;
import org.apache.spark.sql.types.StructType;

/** A table's relation, with what keeps it safe in a session that lacks the extension. */
final class LockstepRelation extends HadoopFsRelation implements InsertableRelation {
  private static final long serialVersionUID = 1;

  LockstepRelation(HadoopFsRelation plain, StructType dataSchema) {
    super(
        plain.location(),
        plain.partitionSchema(),
        dataSchema,
        plain.bucketSpec(),
        plain.fileFormat(),
        plain.options(),
        plain.sparkSession());
  }

  /** Spark comes here for an unpartitioned table, when the extension has not taken the INSERT. */
  @Override
  public void insert(Dataset<Row> rows, boolean overwrite) {
    try {
      Inserts.run(this, rows, overwrite, new PartitionClause(Map.of()), false);
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  /** This is all that Spark asks of a relation that it has kept, before it drops the table. */
  @Override
  public scala.collection.immutable.Map<String, String> options() {
    UnsafeRoutes.refuse(sparkSession(), location().rootPaths().head());
    return super.options();
  }
}
