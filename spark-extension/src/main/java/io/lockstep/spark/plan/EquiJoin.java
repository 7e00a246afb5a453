package io.lockstep.spark.plan;

import io.lockstep.kernels.combine.JoinKind;
import io.lockstep.spark.columns.Storage;
import io.lockstep.spark.rows.Expressions;
import io.lockstep.spark.shim.Changes40;
import io.lockstep.spark.shim.Scala;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import org.apache.spark.sql.catalyst.expressions.BinaryComparison;
import org.apache.spark.sql.catalyst.expressions.EqualNullSafe;
import org.apache.spark.sql.catalyst.expressions.EqualTo;
import org.apache.spark.sql.catalyst.expressions.Expression;
import org.apache.spark.sql.catalyst.expressions.KnownFloatingPointNormalized;
import org.apache.spark.sql.catalyst.optimizer.NormalizeNaNAndZero;
import org.apache.spark.sql.catalyst.plans.ExistenceJoin;
import org.apache.spark.sql.catalyst.plans.InnerLike;
import org.apache.spark.sql.catalyst.plans.JoinType;
import org.apache.spark.sql.catalyst.plans.JoinType$;
import org.apache.spark.sql.catalyst.plans.logical.Join;
import org.apache.spark.sql.catalyst.plans.logical.LogicalPlan;
import org.apache.spark.sql.types.DataType;
import org.apache.spark.sql.types.UserDefinedType;

/** A logical join, its condition split into equal keys and the rest. */
record EquiJoin(Join join, JoinKind kind, List<Pair> pairs, List<Expression> conditions) {
  record Pair(Expression left, Expression right, boolean nullSafe, Expression equality) {}

  static EquiJoin of(Join join) throws Decline {
    List<Pair> pairs = new ArrayList<>();
    List<Expression> conditions = new ArrayList<>();
    for (Expression conjunct :
        Scala.optional(join.condition()).map(Expressions::conjuncts).orElse(List.of())) {
      if (!conjunct.deterministic()) {
        throw new Decline(
            "its condition is not deterministic; compute the random value in a column first");
      }
      pairOf(conjunct, join).ifPresentOrElse(pairs::add, () -> conditions.add(conjunct));
    }
    if (pairs.isEmpty()) {
      throw new Decline(
          "its condition has no equality between the two sides; join on a key, and write NOT IN as NOT EXISTS where NULLs allow");
    }
    for (Pair pair : pairs) {
      requireKeyType(pair.left().dataType());
    }
    EquiJoin all = new EquiJoin(join, kindOf(join.joinType()), pairs, conditions);
    return all.keepingAsKeys(withoutRepeats(pairs));
  }

  /** The other pairs become conditions, and go first, as they do in Spark. */
  EquiJoin keepingAsKeys(List<Pair> keys) {
    List<Expression> rest = new ArrayList<>();
    pairs.stream().filter(pair -> !keys.contains(pair)).forEach(pair -> rest.add(pair.equality()));
    rest.addAll(conditions);
    return new EquiJoin(join, kind, keys, rest);
  }

  /** The same join with its sides exchanged, unless it only filters its left side. */
  Optional<EquiJoin> flipped() {
    if (kind.onlyTestsForMatch()) {
      return Optional.empty();
    }
    JoinKind mirrored =
        kind == JoinKind.LEFT ? JoinKind.RIGHT : kind == JoinKind.RIGHT ? JoinKind.LEFT : kind;
    return Optional.of(
        new EquiJoin(
            new Join(
                /* left= */ join.right(),
                /* right= */ join.left(),
                JoinType$.MODULE$.apply(mirrored.name()),
                join.condition(),
                join.hint()),
            mirrored,
            pairs.stream()
                .map(pair ->
                    new Pair(
                        /* left= */ pair.right,
                        /* right= */ pair.left,
                        pair.nullSafe,
                        pair.equality))
                .toList(),
            conditions));
  }

  List<Expression> leftKey() {
    return pairs.stream().map(Pair::left).toList();
  }

  List<Expression> rightKey() {
    return pairs.stream().map(Pair::right).toList();
  }

  private static List<Pair> withoutRepeats(List<Pair> pairs) {
    List<Pair> kept = new ArrayList<>();
    for (Pair pair : pairs) {
      if (kept.stream()
          .noneMatch(other ->
              other.left().semanticEquals(pair.left())
                  || other.right().semanticEquals(pair.right()))) {
        kept.add(pair);
      }
    }
    return kept;
  }

  private static Optional<Pair> pairOf(Expression conjunct, Join join) {
    if (!(conjunct instanceof EqualTo || conjunct instanceof EqualNullSafe)) {
      return Optional.empty();
    }
    Expression first = unnormalized(((BinaryComparison) conjunct).left());
    Expression second = unnormalized(((BinaryComparison) conjunct).right());
    boolean nullSafe = conjunct instanceof EqualNullSafe;
    if (reads(first, join.left()) && reads(second, join.right())) {
      return Optional.of(new Pair(first, second, nullSafe, conjunct));
    }
    return reads(second, join.left()) && reads(first, join.right())
        ? Optional.of(new Pair(second, first, nullSafe, conjunct))
        : Optional.empty();
  }

  /** Spark's hash and order, and Lockstep's keys, treat both zeros and all NaNs alike anyway. */
  private static Expression unnormalized(Expression key) {
    return key instanceof KnownFloatingPointNormalized known
            && known.child() instanceof NormalizeNaNAndZero normalize
        ? normalize.child()
        : key;
  }

  private static boolean reads(Expression key, LogicalPlan side) {
    return key.references().nonEmpty() && key.references().subsetOf(side.outputSet());
  }

  private static void requireKeyType(DataType type) throws Decline {
    if (Changes40.isCollated(type)) {
      throw new Decline(
          "its key is a collated string, which does not order as its bytes; join on a UTF8_BINARY column");
    }
    if (type instanceof UserDefinedType<?>
        || Storage.find(type).filter(Storage::canBeKey).isEmpty()) {
      throw new Decline(
          "its key has the type "
              + type.catalogString()
              + ", which is not atomic; join on its fields");
    }
  }

  private static JoinKind kindOf(JoinType type) throws Decline {
    if (type instanceof InnerLike) {
      return JoinKind.INNER;
    }
    if (type instanceof ExistenceJoin) {
      return JoinKind.EXISTENCE;
    }
    return switch (type.sql()) {
      case "LEFT OUTER" -> JoinKind.LEFT;
      case "RIGHT OUTER" -> JoinKind.RIGHT;
      case "FULL OUTER" -> JoinKind.FULL;
      case "LEFT SEMI" -> JoinKind.SEMI;
      case "LEFT ANTI" -> JoinKind.ANTI;
      default ->
          throw new Decline(
              "it is a "
                  + type.sql()
                  + " join, which only Spark runs; write the subquery as a LEFT JOIN or with an aggregate");
    };
  }
}
