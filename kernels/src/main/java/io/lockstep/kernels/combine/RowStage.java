package io.lockstep.kernels.combine;

/** Applies a {@link RowFunction}. Right positions number the rows that it kept. */
public final class RowStage extends Stage {
  private final Stage input;
  private final RowFunction function;
  private int row;
  private int end;

  public RowStage(Stage input, RowFunction function) {
    super(input, input.keys());
    this.input = input;
    this.function = function;
  }

  @Override
  public boolean next() {
    size = 0;
    while (size == 0) {
      if (row == end) {
        if (!input.next()) {
          return false;
        }
        row = 0;
        end = input.size();
        function.startChunk();
      }
      keepRows();
    }
    if (left.rows()[size - 1] == size - 1) {
      left.setRange(0, size);
    }
    right.setRange(0, size);
    takeKeys(input.keys(), null);
    return true;
  }

  private void keepRows() {
    int[] kept = left.write(end - row, false);
    function.reset();
    try {
      for (; row < end && (size == 0 || !function.isFull()); row++) {
        if (function.accept(row)) {
          kept[size++] = row;
        }
      }
    } catch (Exception e) {
      // The rows before a failing one go first, as the consumer may never ask for more. If it does,
      // the same row fails again.
      if (size == 0) {
        throw e;
      }
    }
  }
}
