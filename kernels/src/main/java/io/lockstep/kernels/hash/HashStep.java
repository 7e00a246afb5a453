package io.lockstep.kernels.hash;

import io.lockstep.kernels.combine.Condition;
import io.lockstep.kernels.combine.JoinStep;
import io.lockstep.kernels.keys.Apart;
import io.lockstep.kernels.keys.Buffers;

/** Joins each chunk with a whole table as one window, whose right rows are the table's places. */
final class HashStep extends JoinStep {
  private static final class OnPlaces implements Condition {
    private final Condition onRows;
    private HashTable table;
    private int[] rows = new int[0];

    OnPlaces(Condition onRows, HashTable table) {
      this.onRows = onRows;
      this.table = table;
    }

    @Override
    public void startChunk() {
      onRows.startChunk();
    }

    @Override
    public boolean test(int leftRow, int place) {
      return onRows.test(leftRow, table.rowAt(place));
    }

    @Override
    public boolean tryToTestAll(int[] leftRows, int[] places, int count, int[] passes) {
      rows = Buffers.atLeast(rows, count);
      for (int i = 0; i < count; i++) {
        rows[i] = table.rowAt(places[i]);
      }
      return onRows.tryToTestAll(leftRows, rows, count, passes);
    }
  }

  private final Probe probe;
  private HashTable table;

  HashStep(Setup setup, HashTable table, Probe probe) {
    super(
        setup.condition() == null
            ? setup
            : setup.withCondition(new OnPlaces(setup.condition(), table)),
        table.keys);
    this.table = table;
    this.probe = probe;
    restart(table);
  }

  /** Its places are numbered on from the last table's, so none of them counts as matched. */
  void restart(HashTable next) {
    table = next;
    if (condition instanceof OnPlaces onPlaces) {
      onPlaces.table = next;
    }
    window.rightBase += window.rightTo;
    window.firstUnsettled = window.rightBase;
    window.rightTo = next.size;
    window.rightSettled = 0;
    matches.longRuns = next.runs != null;
    matches.runEnd = next.runs == null ? new int[0] : next.runs.ends;
    reopenLeft();
  }

  @Override
  public boolean next() {
    boolean more = super.next();
    if (more && table.runs != null && !kind.onlyTestsForMatch()) {
      right.translate(table.runs.rows, size);
    }
    return more;
  }

  @Override
  protected boolean openWindow() {
    if (table.size == 0 && !kind.keepsUnmatchedLeft()) {
      return false;
    }
    if (pullLeft()) {
      window.leftTo = input.size();
      matches.first = Buffers.atLeast(matches.first, window.leftTo + 1);
      matches.reservePlaces(window);
      Apart.run(() -> probe.find(table, input.keys(), window.leftTo, matches.first));
    } else if (kind.keepsUnmatchedRight() && window.rightSettled < table.size) {
      window.leftTo = 0;
      window.rightSettled = table.size;
    } else {
      return false;
    }
    combine();
    return true;
  }
}
