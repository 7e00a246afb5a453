package io.lockstep.spark.shuffle;

import io.lockstep.spark.columns.Batch;
import io.lockstep.spark.columns.BlockSplitter;
import io.lockstep.spark.columns.Storage;
import io.lockstep.spark.rows.RowProjection;
import io.lockstep.spark.shim.Changes40;
import io.lockstep.spark.shim.Scala;
import java.util.Arrays;
import java.util.List;
import org.apache.spark.sql.catalyst.expressions.BoundReference;
import org.apache.spark.sql.catalyst.expressions.Expression;
import org.apache.spark.sql.catalyst.plans.physical.HashPartitioning;
import org.apache.spark.sql.types.DataType;
import org.jspecify.annotations.Nullable;

/**
 * Gives each row Spark's hash of its key, modulo a multiple of the number of partitions. So a slice
 * lies in the partition that Spark's own exchange would pick, and a hash join can take a partition
 * one small slice at a time. Plain keys are hashed a column at a time, and any other by Spark's
 * expression.
 */
final class SparkRouter implements BlockSplitter.Router {
  private static final int SPARKS_SEED = 42;
  private static final int MOST_SLICES = 1024;
  private static final int MOST_SLICES_IN_PARTITION = 64;

  private final ColumnHasher hasher = new ColumnHasher();
  private final Batch buffer;
  private final List<Expression> key;
  private final int slices;
  private final @Nullable RowProjection expression;

  SparkRouter(List<DataType> types, List<Expression> key, int partitions, int mapPartition) {
    this.buffer = new Batch(types);
    this.key = key;
    this.slices =
        partitions * Math.max(1, Math.min(MOST_SLICES / partitions, MOST_SLICES_IN_PARTITION));
    this.expression =
        key.stream().allMatch(SparkRouter::isPlain)
            ? null
            : new RowProjection(
                List.of(new HashPartitioning(Scala.seq(key), slices).partitionIdExpression()),
                mapPartition);
  }

  private static boolean isPlain(Expression part) {
    return part instanceof BoundReference
        && !Changes40.isCollated(part.dataType())
        && (Storage.of(part.dataType()).ordersAsLong()
            || Storage.of(part.dataType()).ordersAsBytes());
  }

  @Override
  public int slices() {
    return slices;
  }

  @Override
  public Batch refill() {
    buffer.clear();
    return buffer;
  }

  @Override
  public void route(int[] out) {
    int count = buffer.size();
    if (expression != null) {
      expression.pointInto(buffer.columns());
      for (int row = 0; row < count; row++) {
        expression.moveTo(row);
        out[row] = expression.values().getInt(0);
      }
      return;
    }
    Arrays.fill(out, 0, count, SPARKS_SEED);
    for (Expression part : key) {
      hasher.hash(buffer.column(((BoundReference) part).ordinal()), out);
    }
    if (Integer.bitCount(slices) == 1) {
      mask(out, count, slices - 1);
    } else {
      for (int row = 0; row < count; row++) {
        int remainder = out[row] % slices;
        out[row] = remainder + (slices & (remainder >> 31));
      }
    }
  }

  private static void mask(int[] hashes, int count, int mask) {
    for (int row = 0; row < count; row++) {
      hashes[row] &= mask;
    }
  }
}
