package io.lockstep.spark.join;

import io.lockstep.kernels.combine.Condition;
import io.lockstep.kernels.combine.RowFunction;
import io.lockstep.spark.columns.Batch;
import io.lockstep.spark.columns.Limits;
import io.lockstep.spark.columns.Workspace;
import io.lockstep.spark.rows.RowPredicate;
import io.lockstep.spark.rows.RowProjection;

/** Spark's expressions as the kernel's conditions and row functions. */
final class SlotFunctions {
  private SlotFunctions() {}

  /** A join's condition, or a filter. */
  record Test(RowPredicate predicate, SlotColumns slots) implements Condition, RowFunction {
    @Override
    public void startChunk() {
      slots.resolveFor(predicate.row());
    }

    @Override
    public boolean test(int leftRow, int rightRow) {
      slots.move(predicate.row(), leftRow, rightRow);
      return predicate.test();
    }

    @Override
    public boolean tryToTestAll(int[] leftRows, int[] rightRows, int count, int[] passes) {
      return !slots.mergesSources() && predicate.tryToTestAll(rightRows, leftRows, count, passes);
    }

    @Override
    public boolean accept(int row) {
      return test(row, -1);
    }

    @Override
    public void reset() {}

    @Override
    public boolean isFull() {
      return false;
    }
  }

  /** Computed columns: their code, their values, and the account of their memory. */
  record Results(RowProjection projection, Batch rows, Workspace.Holding holding) {}

  static final class Computation implements RowFunction {
    private final RowProjection projection;
    private final SlotColumns slots;
    private final Batch results;
    private final long mostBytes;
    private final Workspace.Holding holding;
    private long bytes;

    Computation(Results results, SlotColumns slots, Limits limits) {
      this.projection = results.projection;
      this.slots = slots;
      this.results = results.rows;
      this.mostBytes = limits.batchBytes();
      this.holding = results.holding;
    }

    @Override
    public void startChunk() {
      slots.resolveFor(projection.row());
    }

    @Override
    public void reset() {
      holding.update(results.retainedBytes());
      results.clear();
      bytes = 0;
    }

    @Override
    public boolean accept(int row) {
      slots.move(projection.row(), row, -1);
      bytes += projection.appendTo(results.columns());
      return true;
    }

    @Override
    public boolean isFull() {
      return bytes >= mostBytes;
    }
  }
}
