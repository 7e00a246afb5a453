package io.lockstep.conformance.tpc;

import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.stream.IntStream;
import org.apache.spark.sql.Row;
import org.jspecify.annotations.Nullable;

/**
 * A row in a form that survives JSON: finite floating-point values as doubles, the rest as text.
 * Only the former may differ at all, since only their sums depend on the order of the rows.
 */
record Cells(List<@Nullable Object> values) {
  private static final double RELATIVE_TOLERANCE = 1e-9;

  /** The columns of a row from {@code start} up to, but not including, {@code end}. */
  static Cells of(Row row, int start, int end) {
    List<@Nullable Object> values = new ArrayList<>();
    for (int column = start; column < end; column++) {
      Object value = row.get(column);
      boolean finite = value instanceof Double number && Double.isFinite(number);
      values.add(value == null || finite ? value : value.toString());
    }
    return new Cells(values);
  }

  static boolean allMatch(List<Cells> left, List<Cells> right) {
    return left.size() == right.size()
        && IntStream.range(0, left.size()).allMatch(row -> left.get(row).matches(right.get(row)));
  }

  boolean matches(Cells other) {
    return values.size() == other.values.size()
        && IntStream.range(0, values.size())
            .allMatch(column -> match(values.get(column), other.values.get(column)));
  }

  private static boolean match(@Nullable Object left, @Nullable Object right) {
    if (left instanceof Double x && right instanceof Double y) {
      return Math.abs(x - y) <= RELATIVE_TOLERANCE * Math.max(Math.abs(x), Math.abs(y));
    }
    return Objects.equals(left, right);
  }
}
