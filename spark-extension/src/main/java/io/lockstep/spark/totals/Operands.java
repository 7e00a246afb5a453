package io.lockstep.spark.totals;

import io.lockstep.spark.columns.Batch;
import io.lockstep.spark.columns.Column;
import io.lockstep.spark.formula.Formula;
import io.lockstep.spark.rows.Expressions;
import io.lockstep.spark.rows.RowProjection;
import java.util.ArrayList;
import java.util.List;
import org.apache.spark.sql.catalyst.expressions.Expression;

/** A column for each of some bound expressions: one of a batch's own, or one computed from it. */
final class Operands {
  /** Some expressions, and their values. */
  private record Computed(RowProjection projection, Batch values) {}

  private final List<Expression> bound;

  /** Formulas are apart from the others, which would have them all run by rows. */
  private final List<Computed> parts = new ArrayList<>();

  private final Column[] columns;

  /** The expressions must be deterministic. */
  Operands(List<Expression> bound, int partition) {
    List<Expression> distinct = new ArrayList<>();
    List<Expression> formulas = new ArrayList<>();
    List<Expression> others = new ArrayList<>();
    bound.stream()
        .filter(each -> !Expressions.isColumn(each))
        .forEach(each -> Expressions.indexOrAdd(distinct, each));
    for (Expression each : distinct) {
      formulas.add(each);
      if (!Formula.canCompute(formulas)) {
        others.add(formulas.remove(formulas.size() - 1));
      }
    }
    this.bound = bound;
    this.columns = new Column[bound.size()];
    addPart(formulas, partition);
    addPart(others, partition);
  }

  private void addPart(List<Expression> part, int partition) {
    if (part.isEmpty()) {
      return;
    }
    Batch values = new Batch(Expressions.types(part));
    parts.add(new Computed(new RowProjection(part, partition), values));
    for (int place = 0; place < part.size(); place++) {
      for (int i = 0; i < columns.length; i++) {
        if (bound.get(i).semanticEquals(part.get(place))) {
          columns[i] = values.column(place);
        }
      }
    }
  }

  /** Valid until the next call. */
  Column[] of(Column[] batch, int rows) {
    for (Computed part : parts) {
      part.values.clear();
      part.projection.appendRows(batch, 0, rows, Long.MAX_VALUE, part.values.columns());
    }
    for (int i = 0; i < columns.length; i++) {
      if (Expressions.isColumn(bound.get(i))) {
        columns[i] = Expressions.column(bound.get(i), batch);
      }
    }
    return columns;
  }

  long retainedBytes() {
    return parts.stream().mapToLong(part -> part.values.retainedBytes()).sum();
  }
}
