package io.lockstep.kernels.combine;

import io.lockstep.kernels.keys.Buffers;
import org.jspecify.annotations.Nullable;

/**
 * Turns the matches of a window into pairs of positions, in the order of the left rows. It can
 * pause anywhere, so no product of runs is held whole.
 */
public final class Combiner {
  private static final int NOT_STARTED = -2;

  private static final int SHORT_RUN = 8;

  private final JoinKind kind;
  private final @Nullable PairFilter filter;

  /** What is tested while runs are paired. An inner join's pairs are filtered afterwards. */
  private final @Nullable Condition condition;

  private final Window window;
  private final Matches matches;
  private final SingleMatches singles;
  private final int batchRows;
  private final RowFlags matchedRight = new RowFlags();

  private boolean mayLeaveGaps;
  private boolean gaps;
  private boolean busy;
  private boolean started;

  /** Whether each left row's first match is its only one, and has passed any condition. */
  private boolean single;

  /** Whether runs are paired with no test, and only their left rows are kept alone. */
  private boolean wholeRuns;

  /** The left rows that need a look, and the next of them for {@link #pairWholeRuns}. */
  private int[] listed = new int[0];

  private int listedCount;
  private int nextListed;

  private int leftRow;
  private int unsettledRow;
  private int candidate = NOT_STARTED;
  private int candidatesEnd;
  private boolean leftMatched;
  private boolean leftRowOpen;

  private int[] lefts = new int[0];
  private int[] rights = new int[0];
  private int size;
  private int limit;

  public Combiner(
      JoinKind kind, @Nullable Condition condition, Window window, Matches matches, int batchRows) {
    this.kind = kind;
    this.filter = condition == null ? null : new PairFilter(condition);
    this.condition = kind == JoinKind.INNER ? null : condition;
    this.window = window;
    this.matches = matches;
    this.singles = new SingleMatches(kind, window, matches);
    this.batchRows = batchRows;
  }

  /**
   * Says that the next step drops each row whose right position is -1. An inner or semi join may
   * then leave its unmatched rows in, which is cheaper than closing a few gaps at every step.
   */
  public void allowGaps() {
    mayLeaveGaps = kind == JoinKind.INNER || kind == JoinKind.SEMI;
  }

  /** Whether the last pairs include unmatched rows that are still to be dropped. */
  public boolean leftGaps() {
    return gaps;
  }

  /** Starts on what the window and the matches now hold. */
  public void open() {
    busy = true;
    started = false;
    leftRow = window.leftFrom;
    unsettledRow = window.rightFrom;
    if (kind.keepsUnmatchedRight()) {
      matchedRight.slide(window.firstUnsettled, window.rightBase + window.rightTo);
    }
  }

  /** Whether the window has more to give. */
  public boolean isBusy() {
    return busy || (filter != null && filter.hasFailed());
  }

  /** Whether the left row of the finished window still wants the rest of its run. */
  public boolean isLeftRowOpen() {
    return leftRowOpen;
  }

  /** Writes the next pairs, at most twice the batch size, and returns how many: possibly none. */
  public int resume(Positions left, Positions right) {
    if (filter != null) {
      filter.throwAnyFailure();
    }
    if (!started) {
      start();
    }
    if (single && !kind.keepsUnmatchedRight()) {
      busy = false;
      gaps = mayLeaveGaps && singles.overAThirdMatch();
      return gaps || kind == JoinKind.LEFT || kind == JoinKind.EXISTENCE
          ? singles.keepAll(left, right)
          : singles.keepSome(left, right);
    }
    gaps = false;
    long rows = (long) window.leftTo - window.leftFrom + window.rightTo - window.rightFrom;
    // A chunk that has to be cut is cut well below the cap, or each later outer join would cut a
    // sliver off it again.
    limit = (int) Math.min(4 * rows, rows <= 2L * batchRows ? 2L * batchRows : batchRows);
    lefts = left.write(limit, kind.keepsUnmatchedRight());
    rights = right.write(limit, kind == JoinKind.LEFT || kind == JoinKind.FULL);
    size = 0;
    try {
      busy = !combineRuns();
    } catch (Exception e) {
      // The pairs before a failing one go first, as the consumer may never ask for more. If it
      // does, the same pair fails again.
      if (size == 0) {
        throw e;
      }
    }
    return filter != null && kind == JoinKind.INNER
        ? filter.keepPassing(lefts, rights, size)
        : size;
  }

  private void start() {
    started = true;
    single =
        !inLongRun()
            && (filter == null
                ? kind.onlyTestsForMatch() || !matches.longRuns
                : !matches.longRuns && tryToTestAll(filter));
    wholeRuns =
        !single
            && condition == null
            && matches.longRuns
            && !inLongRun()
            && (kind == JoinKind.INNER || kind == JoinKind.LEFT);
    if (wholeRuns) {
      list(kind == JoinKind.LEFT);
    } else if (single && kind.keepsUnmatchedRight()) {
      list(false);
      for (int i = 0; i < listedCount; i++) {
        matchedRight.set(window.rightBase + matches.first[listed[i]]);
      }
    }
  }

  /** A pair that throws is left to be reached in its turn. */
  private boolean tryToTestAll(PairFilter test) {
    list(false);
    return test.tryToUnmatch(listed, listedCount, matches.first);
  }

  private void list(boolean withUnmatched) {
    int rows = window.leftTo - window.leftFrom;
    listed = Buffers.atLeast(listed, rows);
    for (int i = 0; withUnmatched && i < rows; i++) {
      listed[i] = window.leftFrom + i;
    }
    listedCount =
        withUnmatched
            ? rows
            : SingleMatches.select(matches.first, window.leftFrom, window.leftTo, 1, listed);
    nextListed = 0;
  }

  private boolean inLongRun() {
    return window.runContinues || leftRowOpen;
  }

  /** Returns false if it paused because the output is full. */
  private boolean combineRuns() {
    if (single) {
      interleaveSides();
      return leftRow == window.leftTo && settleRight(window.rightSettled);
    }
    for (; leftRow < window.leftTo; leftRow++) {
      if (candidate == NOT_STARTED) {
        if (wholeRuns && pairWholeRuns()) {
          break;
        }
        if (kind.keepsUnmatchedRight()
            && !settleRight(Math.min(matches.place[leftRow], window.rightSettled))) {
          return false;
        }
        candidate = matches.first[leftRow];
        candidatesEnd =
            candidate < 0
                ? candidate
                : matches.longRuns ? matches.runEnd[candidate] : candidate + 1;
      }
      if (!pairCandidates() || !settleLeft()) {
        return false;
      }
      candidate = NOT_STARTED;
    }
    return !kind.keepsUnmatchedRight() || settleRight(window.rightSettled);
  }

  /**
   * Where both sides' unmatched rows may be kept: takes the next row of one side or the other at
   * each step, always writes it, and moves the output cursor by whether it is kept.
   */
  private void interleaveSides() {
    int[] first = matches.first;
    int[] place = matches.place;
    int[] outLefts = lefts;
    int[] outRights = rights;
    int keepsLeft = kind.keepsUnmatchedLeft() ? 1 : 0;
    int settled = window.rightSettled;
    int left = leftRow;
    int right = unsettledRow;
    int at = size;
    while (left < window.leftTo && at < limit) {
      int onRight = ((right - place[left]) & (right - settled)) >> 31;
      int match = first[left];
      outLefts[at] = left | onRight;
      outRights[at] = (right & onRight) | (match & ~onRight);
      at +=
          ((matchedRight.bit(window.rightBase + right) ^ 1) & onRight)
              | ((~match >>> 31 | keepsLeft) & ~onRight);
      right -= onRight;
      left += 1 + onRight;
    }
    size = at;
    leftRow = left;
    unsettledRow = right;
  }

  /**
   * Pairs left rows with their runs for as long as those fit, and says whether all did; if not, it
   * leaves one row to its caller. It writes a fixed number of pairs for each, and keeps as many as
   * are real, so that the length of a short run decides no branch.
   */
  private boolean pairWholeRuns() {
    int[] first = matches.first;
    int[] runEnd = matches.runEnd;
    int[] outLefts = lefts;
    int[] outRights = rights;
    int[] rows = listed;
    int at = size;
    int next = nextListed;
    for (; next < listedCount; next++) {
      int row = rows[next];
      int start = first[row];
      int missed = start >> 31;
      int count = ((runEnd[start & ~missed] - start) & ~missed) - missed;
      if (count > limit - SHORT_RUN - at) {
        break;
      }
      int done = 0;
      do {
        for (int i = 0; i < SHORT_RUN; i++) {
          outLefts[at + done + i] = row;
          outRights[at + done + i] = start + done + i;
        }
        done += SHORT_RUN;
      } while (done < count);
      at += count;
    }
    size = at;
    leftRow = next < listedCount ? rows[next] : window.leftTo;
    nextListed = Math.min(next + 1, listedCount);
    return next == listedCount;
  }

  private boolean pairCandidates() {
    for (; candidate < candidatesEnd; candidate++) {
      if (size == limit) {
        return false;
      }
      if (condition == null || condition.test(leftRow, candidate)) {
        leftMatched = true;
        if (kind.onlyTestsForMatch()) {
          candidate = candidatesEnd;
          break;
        }
        emit(leftRow, candidate);
        if (kind.keepsUnmatchedRight()) {
          matchedRight.set(window.rightBase + candidate);
        }
      }
    }
    return true;
  }

  private boolean settleLeft() {
    if (window.runContinues && !(leftMatched && kind.onlyTestsForMatch())) {
      leftRowOpen = true;
      return true;
    }
    boolean exists = kind == JoinKind.EXISTENCE;
    if (exists || (leftMatched ? kind == JoinKind.SEMI : kind.keepsUnmatchedLeft())) {
      if (size == limit) {
        return false;
      }
      emit(leftRow, !exists ? -1 : leftMatched ? 1 : 0);
    }
    leftMatched = false;
    leftRowOpen = false;
    return true;
  }

  private boolean settleRight(int end) {
    for (; unsettledRow < end; unsettledRow++) {
      if (matchedRight.bit(window.rightBase + unsettledRow) == 0) {
        if (size == limit) {
          return false;
        }
        emit(-1, unsettledRow);
      }
    }
    return true;
  }

  private void emit(int left, int right) {
    lefts[size] = left;
    rights[size++] = right;
  }
}
