package io.lockstep.spark.rows;

import io.lockstep.spark.columns.Column;
import io.lockstep.spark.shim.Scala;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.function.Function;
import java.util.function.ToIntFunction;
import java.util.stream.IntStream;
import org.apache.spark.sql.catalyst.expressions.Alias;
import org.apache.spark.sql.catalyst.expressions.And;
import org.apache.spark.sql.catalyst.expressions.Attribute;
import org.apache.spark.sql.catalyst.expressions.BoundReference;
import org.apache.spark.sql.catalyst.expressions.ExprId;
import org.apache.spark.sql.catalyst.expressions.Expression;
import org.apache.spark.sql.catalyst.expressions.GetStructField;
import org.apache.spark.sql.catalyst.expressions.NamedExpression;
import org.apache.spark.sql.types.DataType;

/** Small operations on Spark's expression trees. */
public final class Expressions {
  private Expressions() {}

  /** Replaces each node of a class, without looking inside it. */
  public static <T> Expression replace(
      Expression expression, Class<T> kind, Function<T, Expression> replacement) {
    return kind.isInstance(expression)
        ? replacement.apply(kind.cast(expression))
        : expression.mapChildren(child -> replace(child, kind, replacement));
  }

  /** The same expression over the input of a projection. */
  public static Expression inline(Expression expression, List<NamedExpression> projection) {
    return replace(
        expression,
        Attribute.class,
        column ->
            projection.stream()
                .filter(each -> each instanceof Alias && each.exprId().equals(column.exprId()))
                .map(alias -> ((Alias) alias).child())
                .findFirst()
                .orElse(column));
  }

  /** Replaces attributes by references to numbered columns, any of which may be NULL. */
  public static Expression bind(Expression expression, ToIntFunction<Attribute> ordinal) {
    return replace(
        expression,
        Attribute.class,
        attribute -> reference(ordinal.applyAsInt(attribute), attribute.dataType()));
  }

  public static List<Expression> bind(
      List<? extends Expression> expressions, List<Attribute> input) {
    Map<ExprId, Integer> ordinals = new HashMap<>();
    for (int ordinal = 0; ordinal < input.size(); ordinal++) {
      ordinals.putIfAbsent(input.get(ordinal).exprId(), ordinal);
    }
    return expressions.stream()
        .map(expression ->
            bind(
                expression,
                attribute ->
                    Objects.requireNonNull(ordinals.get(attribute.exprId()), attribute::toString)))
        .toList();
  }

  /** Replaces each reference by the expression that has its number. */
  public static List<Expression> substitute(
      List<Expression> bound, List<? extends Expression> columns) {
    return bound.stream()
        .map(expression ->
            replace(expression, BoundReference.class, column -> columns.get(column.ordinal())))
        .toList();
  }

  public static Expression reference(int ordinal, DataType type) {
    return new BoundReference(ordinal, type, true);
  }

  /** A reference to each column, in order. */
  public static List<Expression> references(List<DataType> types) {
    return IntStream.range(0, types.size()).mapToObj(i -> reference(i, types.get(i))).toList();
  }

  public static List<DataType> types(List<? extends Expression> expressions) {
    return expressions.stream().map(Expression::dataType).toList();
  }

  public static List<Expression> conjuncts(Expression predicate) {
    if (!(predicate instanceof And)) {
      return List.of(predicate);
    }
    return Scala.<Expression>list(predicate.children()).stream()
        .flatMap(side -> conjuncts(side).stream())
        .toList();
  }

  /** Where an equal expression is in the list, to whose end it is added if there is none. */
  public static int indexOrAdd(List<Expression> list, Expression expression) {
    for (int i = 0; i < list.size(); i++) {
      if (list.get(i).semanticEquals(expression)) {
        return i;
      }
    }
    list.add(expression);
    return list.size() - 1;
  }

  /** Whether the expression is an input, or a field of a struct that is. */
  public static boolean isColumn(Expression expression) {
    return expression instanceof GetStructField field
        ? isColumn(field.child())
        : expression instanceof BoundReference || expression instanceof Attribute;
  }

  /** The column that such an expression is bound to. A NULL struct's fields are NULL in theirs. */
  public static Column column(Expression bound, Column[] inputs) {
    return bound instanceof GetStructField field
        ? (Column) column(field.child(), inputs).getChild(field.ordinal())
        : inputs[((BoundReference) bound).ordinal()];
  }
}
