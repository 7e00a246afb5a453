package io.lockstep.spark.table.write;

import io.lockstep.spark.shim.Scala;
import io.lockstep.spark.table.format.Definition;
import java.util.List;
import org.apache.spark.sql.catalyst.InternalRow;
import org.apache.spark.sql.catalyst.expressions.BaseOrdering;
import org.apache.spark.sql.catalyst.expressions.BoundReference;
import org.apache.spark.sql.catalyst.expressions.Expression;
import org.apache.spark.sql.catalyst.expressions.RowOrdering;
import org.apache.spark.sql.catalyst.expressions.UnsafeProjection;
import org.apache.spark.sql.catalyst.expressions.UnsafeRow;
import org.apache.spark.sql.catalyst.plans.physical.HashPartitioning;
import org.apache.spark.sql.types.StructType;
import org.jspecify.annotations.Nullable;

/** Says where a row with the table's columns belongs, and whether a file's rows are in order. */
public final class RowPlacement {
  private final UnsafeProjection partition;
  private final UnsafeProjection bucket;
  private final BaseOrdering order;

  /** A projection reuses its row, so two take turns and the last key needs no copy. */
  private final UnsafeProjection[] keys;

  private int turn;
  private @Nullable UnsafeRow lastKey;

  public RowPlacement(Definition definition) {
    List<Expression> key = references(definition.key(), definition.schema());
    partition = projection(references(definition.partitionBy(), definition.schema()));
    HashPartitioning hash = new HashPartitioning(Scala.seq(key), definition.buckets());
    bucket = projection(List.of(hash.partitionIdExpression()));
    keys = new UnsafeProjection[] {projection(key), projection(key)};
    order =
        RowOrdering.createNaturalAscendingOrdering(
            Scala.seq(key.stream().map(Expression::dataType).toList()));
  }

  /** Valid until the next call. */
  public UnsafeRow partition(InternalRow row) {
    return partition.apply(row);
  }

  public int bucket(InternalRow row) {
    return bucket.apply(row).getInt(0);
  }

  public void startFile() {
    lastKey = null;
  }

  /** Takes a file's next row. */
  public boolean isInOrder(InternalRow row) {
    turn ^= 1;
    UnsafeRow key = keys[turn].apply(row);
    boolean inOrder = lastKey == null || order.compare(lastKey, key) <= 0;
    lastKey = key;
    return inOrder;
  }

  private static List<Expression> references(List<String> names, StructType schema) {
    return names.stream()
        .<Expression>map(name ->
            new BoundReference(schema.fieldIndex(name), schema.apply(name).dataType(), true))
        .toList();
  }

  private static UnsafeProjection projection(List<Expression> expressions) {
    return UnsafeProjection.create(Scala.seq(expressions));
  }
}
