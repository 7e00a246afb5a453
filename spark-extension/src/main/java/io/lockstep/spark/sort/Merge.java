package io.lockstep.spark.sort;

import io.lockstep.kernels.keys.Apart;
import io.lockstep.kernels.keys.Keys;
import io.lockstep.spark.columns.Batch;
import io.lockstep.spark.columns.BatchSource;
import io.lockstep.spark.columns.KeyedBatch;
import io.lockstep.spark.columns.Workspace;
import java.util.ArrayList;
import java.util.List;

/**
 * Merges sorted sources a window at a time: it takes from each the rows up to a common bound, and
 * sorts those. Over so narrow a range that is one counting pass, where a heap would mispredict
 * several branches for each row.
 */
final class Merge implements BatchSource {
  static final int MOST_INPUTS = 32;
  private static final int LEAST_STEP = 64;
  private static final int BATCHES_IN_WINDOW = 2;

  private final class Input {
    final BatchSource source;
    final KeyedBatch batch = order.newBatch();
    final Keys keys = batch.keys();
    final Workspace.Holding holding = order.workspace().newHolding();
    int row;
    int lastRead;
    boolean ended;

    Input(BatchSource source) {
      this.source = source;
    }

    /**
     * Makes sure that there is a row, or closes the input and returns false. It reads on before the
     * rows run out, since a window ends at the last row of any input.
     */
    boolean fill() {
      if (!ended && batch.size() - row <= lastRead / 4) {
        batch.dropFirst(row);
        row = 0;
        int kept = batch.size();
        ended = !batch.read(source);
        lastRead = batch.size() - kept;
        holding.update(batch.retainedBytes());
      }
      if (row == batch.size()) {
        close();
      }
      return row < batch.size();
    }

    /** The last of the next rows, of which it takes at most that many. */
    int lastRow(int most) {
      return Math.min(row + most, batch.size()) - 1;
    }

    void close() {
      holding.update(0);
      source.close();
    }
  }

  private final Order order;
  private final List<Input> inputs = new ArrayList<>();
  private final SortBuffer window;
  private final long bytesBefore;

  Merge(Order order) {
    this.order = order;
    this.window = new SortBuffer(order);
    this.bytesBefore = order.workspace().workingBytes();
  }

  /** Takes over the source and reads its first rows, so that its memory shows in the workspace. */
  void add(BatchSource source) {
    Input input = new Input(source);
    inputs.add(input);
    if (!input.fill()) {
      inputs.remove(input);
    }
  }

  boolean isFull() {
    Workspace workspace = order.workspace();
    boolean large = workspace.workingBytes() - bytesBefore > workspace.limits().batchBytes();
    return inputs.size() == MOST_INPUTS
        || (inputs.size() > 1 && large && workspace.isShortOfMemory());
  }

  @Override
  public boolean read(Batch into) {
    if (window.read(into)) {
      return true;
    }
    order.workspace().checkpoint();
    inputs.removeIf(input -> !input.fill());
    if (inputs.isEmpty()) {
      return false;
    }
    Apart.run(this::fillWindow);
    return window.read(into);
  }

  private void fillWindow() {
    int step =
        Math.max(
            LEAST_STEP, BATCHES_IN_WINDOW * order.workspace().limits().batchRows() / inputs.size());
    Input lowest = inputs.get(0);
    Input bounding = lowest;
    int boundRow = lowest.lastRow(step);
    for (Input input : inputs) {
      if (input.keys.compare(input.row, lowest.keys, lowest.row) < 0) {
        lowest = input;
      }
      int row = input.lastRow(step);
      if (input.keys.compare(row, bounding.keys, boundRow) < 0) {
        bounding = input;
        boundRow = row;
      }
    }
    Batch rows = window.refill();
    int least = 0;
    int greatest = 0;
    for (Input input : inputs) {
      int end = input.keys.upperBound(input.row, input.batch.size(), bounding.keys, boundRow);
      least = input == lowest ? rows.size() : least;
      input.batch.rows().copyTo(rows, input.row, end - input.row);
      greatest = input == bounding ? rows.size() - 1 : greatest;
      input.row = end;
    }
    window.sort(least, greatest);
  }

  @Override
  public void skipBelow(Keys keys, int row) {
    for (Input input : inputs) {
      input.row = input.keys.lowerBound(input.row, input.batch.size(), keys, row);
      input.source.skipBelow(keys, row);
    }
  }

  @Override
  public void close() {
    inputs.forEach(Input::close);
    inputs.clear();
    window.close();
  }
}
