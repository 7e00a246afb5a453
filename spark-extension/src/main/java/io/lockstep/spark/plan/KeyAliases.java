package io.lockstep.spark.plan;

import io.lockstep.kernels.combine.JoinKind;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.apache.spark.sql.catalyst.expressions.Attribute;
import org.apache.spark.sql.catalyst.expressions.Cast;
import org.apache.spark.sql.catalyst.expressions.Expression;

/**
 * Which expressions stand for a chain's key, and in which rows. With {@code a LEFT JOIN b}, both
 * {@code a.k} and {@code b.k} do, but {@code b.k} is NULL where {@code b} is padded.
 */
final class KeyAliases {
  /** Equal to one part of the key in the rows that any of the steps has a row in, else NULL. */
  record Alias(int part, BitSet steps, int slot) {}

  private record Joined(int step, JoinKind kind, List<BitSet> leftKey) {}

  private final Map<Expression, Alias> aliases = new HashMap<>();
  private final List<Joined> joins = new ArrayList<>();

  static BitSet only(int step) {
    BitSet steps = new BitSet();
    steps.set(step);
    return steps;
  }

  void add(Expression expression, Alias alias) {
    aliases.putIfAbsent(expression.canonicalized(), alias);
  }

  void addJoin(int step, JoinKind kind, List<BitSet> leftKey) {
    joins.add(new Joined(step, kind, leftKey));
  }

  Optional<Alias> find(Expression expression) {
    // Computed from padding, most expressions might not be NULL.
    boolean nullIfPadded =
        expression instanceof Attribute
            || (expression instanceof Cast cast && cast.child() instanceof Attribute);
    return Optional.ofNullable(aliases.get(expression.canonicalized()))
        .filter(alias -> nullIfPadded || covers(alias.steps()));
  }

  /** Whether every row of the chain so far has a row from one of the steps. */
  boolean covers(BitSet steps) {
    for (int i = joins.size() - 1; i >= 0; i--) {
      Joined join = joins.get(i);
      boolean own = steps.get(join.step());
      if (join.kind() == JoinKind.RIGHT || (join.kind() == JoinKind.FULL && !own)) {
        return own;
      }
      boolean onlyMatches = join.kind() == JoinKind.INNER || join.kind() == JoinKind.SEMI;
      if (onlyMatches && (own || join.leftKey().stream().anyMatch(key -> contains(steps, key)))) {
        return true;
      }
    }
    return steps.get(0);
  }

  void renumber(List<Integer> order) {
    aliases.replaceAll(
        (expression, alias) -> new Alias(order.indexOf(alias.part()), alias.steps(), alias.slot()));
  }

  private static boolean contains(BitSet all, BitSet some) {
    for (int step = some.nextSetBit(0); step >= 0; step = some.nextSetBit(step + 1)) {
      if (!all.get(step)) {
        return false;
      }
    }
    return true;
  }
}
