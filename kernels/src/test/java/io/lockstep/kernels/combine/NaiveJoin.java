package io.lockstep.kernels.combine;

import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.BiPredicate;

/** The oracle: joins whole lists, a row at a time. */
final class NaiveJoin {
  /** The chain's key, and a row number for each lane so far. */
  record Row(Long key, List<Integer> lanes) {
    Row with(int position) {
      List<Integer> more = new ArrayList<>(lanes);
      more.add(position);
      return new Row(key, more);
    }
  }

  private List<Row> rows = new ArrayList<>();
  private int lanes = 1;

  NaiveJoin(List<Long> first) {
    for (int row = 0; row < first.size(); row++) {
      rows.add(new Row(first.get(row), List.of(row)));
    }
  }

  List<Row> rows() {
    return rows;
  }

  void join(JoinKind kind, List<Long> lane, BiPredicate<Row, Integer> condition) {
    Map<Long, List<Integer>> runs = new HashMap<>();
    for (int right = 0; right < lane.size(); right++) {
      runs.computeIfAbsent(lane.get(right), key -> new ArrayList<>()).add(right);
    }
    runs.remove(null);
    List<Row> joined = new ArrayList<>();
    Set<Integer> matchedRight = new HashSet<>();
    for (Row row : rows) {
      List<Integer> matches =
          runs.getOrDefault(row.key(), List.of()).stream()
              .filter(r -> condition.test(row, r))
              .toList();
      matchedRight.addAll(matches);
      rightPositions(kind, matches).forEach(right -> joined.add(row.with(right)));
    }
    for (int right = 0; right < lane.size(); right++) {
      if ((kind == JoinKind.RIGHT || kind == JoinKind.FULL) && !matchedRight.contains(right)) {
        joined.add(new Row(lane.get(right), Collections.nCopies(lanes, -1)).with(right));
      }
    }
    rows = joined;
    lanes++;
  }

  private static List<Integer> rightPositions(JoinKind kind, List<Integer> matches) {
    return switch (kind) {
      case INNER, RIGHT -> matches;
      case LEFT, FULL -> matches.isEmpty() ? List.of(-1) : matches;
      case SEMI -> matches.isEmpty() ? List.of() : List.of(-1);
      case ANTI -> matches.isEmpty() ? List.of(-1) : List.of();
      case EXISTENCE -> List.of(matches.isEmpty() ? 0 : 1);
    };
  }
}
