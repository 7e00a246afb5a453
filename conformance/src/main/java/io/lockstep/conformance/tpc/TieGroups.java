package io.lockstep.conformance.tpc;

import java.util.ArrayList;
import java.util.Iterator;
import java.util.List;
import java.util.Optional;

/**
 * Every right answer to a query whose ORDER BY leaves ties. Rows with equal sort keys form a group.
 * An answer takes the groups in order, each in any order, and under LIMIT any part of the last.
 */
record TieGroups(List<List<Cells>> groups) {
  /** A row of the query without its LIMIT, and the values that it was sorted by. */
  record SortedRow(Cells row, Cells sortKey) {}

  /** Reads rows up to the end of the group that holds row number {@code count}. */
  static TieGroups covering(int count, Iterator<SortedRow> rows) {
    List<List<Cells>> groups = new ArrayList<>();
    Cells key = null;
    for (int seen = 0; rows.hasNext(); seen++) {
      SortedRow next = rows.next();
      if (key == null || !key.matches(next.sortKey())) {
        if (seen >= count) {
          break;
        }
        key = next.sortKey();
        groups.add(new ArrayList<>());
      }
      groups.getLast().add(next.row());
    }
    return new TieGroups(groups);
  }

  /** Describes the first row that cannot stand where it does. */
  Optional<String> firstMisfit(List<Cells> answer) {
    Iterator<List<Cells>> laterGroups = groups.iterator();
    List<Cells> unused = new ArrayList<>();
    for (int position = 0; position < answer.size(); position++) {
      if (unused.isEmpty() && laterGroups.hasNext()) {
        unused.addAll(laterGroups.next());
      }
      Cells row = answer.get(position);
      Optional<Cells> match = unused.stream().filter(row::matches).findFirst();
      if (match.isEmpty()) {
        return Optional.of(
            "row %d is %s, but stock Spark has %s"
                .formatted(
                    position + 1,
                    row.values(),
                    unused.stream().limit(3).map(Cells::values).toList()));
      }
      unused.remove(match.get());
    }
    return Optional.empty();
  }
}
