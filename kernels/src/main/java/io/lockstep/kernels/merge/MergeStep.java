package io.lockstep.kernels.merge;

import io.lockstep.kernels.combine.JoinStep;
import io.lockstep.kernels.keys.Apart;
import io.lockstep.kernels.keys.Keys;
import org.jspecify.annotations.Nullable;

/**
 * Joins the chunks of a chain with one more lane, by cutting both into windows. A window holds the
 * whole right run of each of its left rows. A run that is longer than the lane's window is instead
 * streamed past one left row at a time, and rewound for the next.
 */
final class MergeStep extends JoinStep {
  private static final long NOT_RECORDING = -1;

  private final Lane lane;
  private final Matcher matcher;

  private int leftRow;
  private int leftSize;

  private int rightRow;
  private boolean rightEnded;

  private boolean inLongRun;
  private long longRunStart;
  private long recordedFrom = NOT_RECORDING;

  MergeStep(Setup setup, Lane lane, Matcher matcher) {
    super(setup, lane.keys());
    this.lane = lane;
    this.matcher = matcher;
  }

  @Override
  public void allowGaps() {
    combiner.allowGaps();
  }

  @Override
  public int @Nullable [] gaps() {
    return combiner.leftGaps() ? right.rows() : null;
  }

  @Override
  protected boolean openWindow() {
    if (inLongRun) {
      if (combiner.isLeftRowOpen()) {
        openNextPartOfRun();
        return true;
      }
      leaveLongRun();
    }
    if (rightEnded && rightRow == lane.size() && !kind.keepsUnmatchedLeft()) {
      return false;
    }
    if (leftRow == leftSize) {
      if (!pullLeft()) {
        return kind.keepsUnmatchedRight() && openRestOfRight();
      }
      leftRow = 0;
      leftSize = input.size();
    }
    Apart.run(this::openAtLeftRow);
    return true;
  }

  private void openAtLeftRow() {
    coverLeft();
    int leftTo = leftRowsCovered();
    if (leftTo > leftRow) {
      openLeftRows(leftTo);
    } else {
      openAtEndOfRight();
    }
  }

  /** Reads the lane until it is past the chunk's last key or has no more room. */
  private void coverLeft() {
    Keys leftKeys = input.keys();
    while (true) {
      if (!kind.keepsUnmatchedRight()) {
        rightRow = rightKeys.lowerBound(rightRow, lane.size(), leftKeys, leftRow);
      }
      boolean empty = rightRow == lane.size();
      if (rightEnded
          || (!empty && rightKeys.compare(lane.size() - 1, leftKeys, leftSize - 1) > 0)
          || !lane.hasRoom(rightRow)) {
        return;
      }
      if (empty && !kind.keepsUnmatchedRight()) {
        lane.skipBelow(leftKeys, leftRow);
      }
      stopRecording();
      advance(rightRow);
    }
  }

  /** The end of the left rows that need no right row beyond the lane's window. */
  private int leftRowsCovered() {
    if (rightEnded || input.keys().compare(leftSize - 1, rightKeys, lane.size() - 1) < 0) {
      return leftSize;
    }
    return kind.onlyTestsForMatch() && condition == null
        ? input.keys().upperBound(leftRow, leftSize, rightKeys, lane.size() - 1)
        : input.keys().lowerBound(leftRow, leftSize, rightKeys, lane.size() - 1);
  }

  private void openLeftRows(int leftTo) {
    open(leftTo, lane.size(), rightRow);
    // The next chunk may repeat the last key, so that key's run is not settled yet.
    int near = Math.max(rightRow, window.rightTo - 2);
    boolean isShort =
        near < window.rightTo && rightKeys.compare(near, input.keys(), leftTo - 1) < 0;
    rightRow =
        rightKeys.lowerBound(isShort ? near : rightRow, window.rightTo, input.keys(), leftTo - 1);
    window.rightSettled = rightRow;
    leftRow = leftTo;
  }

  /** The left row's key is at or above the last key of a window that is full. */
  private void openAtEndOfRight() {
    Keys leftKeys = input.keys();
    int below = rightKeys.lowerBound(rightRow, lane.size(), leftKeys, leftRow);
    if (below > rightRow) {
      open(leftRow, below, below);
    } else if (leftKeys.isNull(leftRow) || isPadded(leftRow)) {
      int leftTo =
          leftKeys.isNull(leftRow)
              ? leftKeys.upperBound(leftRow, leftSize, leftKeys, leftRow)
              : leftRow + 1;
      open(leftTo, rightRow, rightRow);
      leftRow = leftTo;
    } else {
      inLongRun = true;
      longRunStart = window.rightBase + rightRow;
      openPartOfRun();
    }
  }

  private boolean openRestOfRight() {
    if (rightRow == lane.size()) {
      stopRecording();
      advance(rightRow);
    }
    if (lane.size() == 0) {
      return false;
    }
    open(leftRow, lane.size(), lane.size());
    return true;
  }

  private void openNextPartOfRun() {
    if (!mayNeedRunAgain()) {
      stopRecording();
    } else if (recordedFrom != longRunStart) {
      lane.record(rightRow);
      recordedFrom = longRunStart;
    }
    advance(lane.size());
    openPartOfRun();
  }

  private void openPartOfRun() {
    int rightTo = rightKeys.upperBound(rightRow, lane.size(), input.keys(), leftRow);
    open(leftRow + 1, rightTo, rightRow);
    window.runContinues = rightTo == lane.size() && !rightEnded;
  }

  private boolean mayNeedRunAgain() {
    return kind.keepsUnmatchedRight()
        || leftRow + 1 == leftSize
        || input.keys().compare(leftRow, input.keys(), leftRow + 1) == 0;
  }

  private void leaveLongRun() {
    if (recordedFrom == longRunStart && window.rightBase > longRunStart) {
      lane.rewind();
      window.rightBase = longRunStart;
      rightRow = 0;
      rightEnded = false;
    }
    inLongRun = false;
    leftRow++;
  }

  private void stopRecording() {
    if (recordedFrom != NOT_RECORDING) {
      lane.stopRecording();
      recordedFrom = NOT_RECORDING;
    }
  }

  private void advance(int dropped) {
    checkpoint.run();
    rightEnded = !Apart.get(() -> lane.advance(dropped));
    window.rightBase += dropped;
    rightRow = 0;
  }

  private void open(int leftTo, int rightTo, int rightSettled) {
    window.leftFrom = leftRow;
    window.leftTo = leftTo;
    window.rightFrom = rightRow;
    window.rightTo = rightTo;
    window.rightSettled = rightSettled;
    window.firstUnsettled = inLongRun ? longRunStart : window.rightBase + rightRow;
    window.runContinues = false;
    Apart.run(
        () -> matcher.match(input.keys(), rightKeys, window, kind.keepsUnmatchedRight(), matches));
    combine();
    rightRow = rightSettled;
  }
}
