package io.lockstep.spark.plan;

import io.lockstep.spark.columns.KeyColumn;
import io.lockstep.spark.join.Chain;
import io.lockstep.spark.rows.Expressions;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import org.apache.spark.sql.catalyst.expressions.BoundReference;
import org.apache.spark.sql.catalyst.expressions.Expression;

/** Turns a draft into a {@link Chain}, and gathers its expressions into one pool. */
final class ChainWriter {
  final List<Expression> pool = new ArrayList<>();

  /** By child and part: the pool index of the key. */
  final List<List<Integer>> childKeys = new ArrayList<>();

  Chain write(DraftChain draft, List<Integer> output) {
    UsedSlots slots = new UsedSlots(draft);
    List<Chain.Step> steps = new ArrayList<>();
    for (DraftStep step : draft.steps) {
      if (step instanceof DraftStep.Join join) {
        steps.add(write(join, draft.nullSafe, slots));
      } else if (step instanceof DraftStep.Filter filter) {
        steps.add(new Chain.Filter(add(slots.rebind(filter.conjuncts()))));
      } else {
        steps.add(new Chain.Compute(add(slots.rebind(((DraftStep.Compute) step).expressions()))));
      }
    }
    List<Integer> outputSlots = output.stream().map(slots::use).toList();
    return new Chain(steps, slots.used, outputSlots);
  }

  private Chain.Join write(DraftStep.Join join, List<Boolean> nullSafe, UsedSlots slots) {
    Chain.Input input;
    List<Integer> keyColumns;
    if (join.input() instanceof DraftStep.Nested nested) {
      input = new Chain.Nested(write(nested.chain(), nested.output()));
      keyColumns = nested.keyColumns();
    } else {
      DraftLane lane = ((DraftStep.Child) join.input()).lane();
      List<Integer> columns = add(lane.columns);
      input = new Chain.Child(childKeys.size(), columns);
      keyColumns =
          lane.key().stream().map(part -> Expressions.indexOrAdd(lane.columns, part)).toList();
      childKeys.add(keyColumns.stream().map(columns::get).toList());
    }
    List<KeyColumn> key =
        IntStream.range(0, keyColumns.size())
            .mapToObj(part -> new KeyColumn(keyColumns.get(part), nullSafe.get(part)))
            .toList();
    return new Chain.Join(
        join.kind(), input, key, join.keySources(), add(slots.rebind(join.conjuncts())));
  }

  private List<Integer> add(List<Expression> expressions) {
    pool.addAll(expressions);
    return IntStream.range(pool.size() - expressions.size(), pool.size()).boxed().toList();
  }

  /** A full chain drafts a merged key at each step, and almost none of them is ever read. */
  private static final class UsedSlots {
    final List<Chain.Slot> used = new ArrayList<>();
    private final DraftChain draft;
    private final Map<Integer, Integer> numbers = new HashMap<>();

    UsedSlots(DraftChain draft) {
      this.draft = draft;
    }

    int use(int slot) {
      return numbers.computeIfAbsent(
          slot,
          unused -> {
            used.add(draft.slots.get(slot));
            return used.size() - 1;
          });
    }

    List<Expression> rebind(List<Expression> bound) {
      return bound.stream()
          .map(expression ->
              Expressions.replace(
                  expression,
                  BoundReference.class,
                  slot -> Expressions.reference(use(slot.ordinal()), slot.dataType())))
          .toList();
    }
  }
}
