package io.lockstep.spark.plan;

import io.lockstep.kernels.combine.JoinKind;
import io.lockstep.spark.join.Chain;
import io.lockstep.spark.plan.KeyAliases.Alias;
import io.lockstep.spark.rows.Expressions;
import io.lockstep.spark.shim.Scala;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.apache.spark.sql.catalyst.expressions.Attribute;
import org.apache.spark.sql.catalyst.expressions.Coalesce;
import org.apache.spark.sql.catalyst.expressions.ExprId;
import org.apache.spark.sql.catalyst.expressions.Expression;
import org.apache.spark.sql.catalyst.expressions.NamedExpression;
import org.apache.spark.sql.catalyst.plans.ExistenceJoin;
import org.apache.spark.sql.catalyst.plans.logical.LogicalPlan;
import org.jspecify.annotations.Nullable;

/** A chain as it grows from its first lane upwards, one logical operator at a time. */
final class DraftChain {
  final List<DraftStep> steps = new ArrayList<>();
  final List<Chain.Slot> slots = new ArrayList<>();

  /** All children, those of nested chains too, in order. */
  final List<DraftLane> lanes = new ArrayList<>();

  /** By part of the key. */
  final List<Boolean> nullSafe;

  private boolean hintedToMerge;
  private final KeyAliases aliases = new KeyAliases();
  private final Map<ExprId, Integer> slotOfColumn = new HashMap<>();

  /** Starts with the left side of a join, which may be a chain on another key. */
  DraftChain(EquiJoin first, @Nullable DraftChain left) {
    nullSafe = new ArrayList<>(first.pairs().stream().map(EquiJoin.Pair::nullSafe).toList());
    DraftStep.Input input = child(first.join().left(), left, first.leftKey());
    steps.add(new DraftStep.Join(JoinKind.INNER, input, List.of(), List.of(), ""));
  }

  /** The join with its keys in this chain's order, if its left key is this chain's key. */
  Optional<EquiJoin> continuedBy(EquiJoin join) {
    List<EquiJoin.@Nullable Pair> byPart =
        new ArrayList<>(Collections.nCopies(nullSafe.size(), null));
    for (EquiJoin.Pair pair : join.pairs()) {
      // A padded key is out of place among the NULLs, which matters only if NULLs match.
      Optional<Alias> alias =
          aliasOf(pair.left())
              .filter(found ->
                  nullSafe.get(found.part()) == pair.nullSafe()
                      && (!pair.nullSafe() || isTotal(found)));
      if (alias.isEmpty()) {
        return Optional.empty();
      }
      if (byPart.get(alias.get().part()) == null) {
        byPart.set(alias.get().part(), pair);
      }
    }
    return byPart.contains(null)
        ? Optional.empty()
        : Optional.of(join.keepingAsKeys(List.copyOf(byPart)));
  }

  /** Adds a join that continues this chain. Its right side may be a chain too. */
  void join(EquiJoin join, @Nullable DraftChain right) {
    List<BitSet> leftKey =
        join.leftKey().stream().map(part -> aliasOf(part).orElseThrow().steps()).toList();
    List<List<Integer>> keySources =
        leftKey.stream()
            .distinct()
            .filter(sources -> !aliases.covers(sources))
            .map(sources -> sources.stream().boxed().toList())
            .toList();
    hintedToMerge |= SparkChoice.hints(join.join()).contains("merge");
    LogicalPlan plan = join.join().right();
    DraftStep.Input input =
        right != null && right.adopt(join.rightKey())
            ? nest(plan, right, join.rightKey())
            : child(plan, right, join.rightKey());
    if (join.join().joinType() instanceof ExistenceJoin existence) {
      addColumn(existence.exists(), 0);
    }
    aliases.addJoin(steps.size(), join.kind(), leftKey);
    String text =
        join.kind().name().toLowerCase(Locale.ROOT)
            + (input instanceof DraftStep.Nested nested ? " " + nested.chain().stepTexts() : "");
    steps.add(
        new DraftStep.Join(
            join.kind(),
            input,
            keySources,
            bind(join.conditions()),
            join.conditions().isEmpty()
                ? text
                : text + " if " + words(join.conditions(), " AND ")));
  }

  void filter(Expression condition) {
    steps.add(new DraftStep.Filter(bind(Expressions.conjuncts(condition)), "filter " + condition));
  }

  /** Whether the column is just another name for values that the chain has. */
  boolean isFree(NamedExpression column) {
    return valueOf(column) instanceof Attribute || aliasOf(valueOf(column)).isPresent();
  }

  void project(List<NamedExpression> columns) {
    List<Expression> computed = new ArrayList<>();
    for (NamedExpression column : columns) {
      if (column instanceof Attribute) {
        continue;
      }
      Expression value = valueOf(column);
      Optional<Alias> alias = aliasOf(value);
      alias.ifPresent(found -> aliases.add(column.toAttribute(), found));
      if (value instanceof Attribute renamed) {
        slotOfColumn.put(column.exprId(), slotOf(renamed));
      } else if (alias.isPresent()) {
        slotOfColumn.put(column.exprId(), alias.get().slot());
      } else {
        addColumn(column.toAttribute(), computed.size());
        computed.add(value);
      }
    }
    if (!computed.isEmpty()) {
      steps.add(new DraftStep.Compute(bind(computed), "compute " + words(computed, ", ")));
    }
  }

  boolean hintedToMerge() {
    return hintedToMerge;
  }

  int slotOf(Attribute column) {
    return Objects.requireNonNull(slotOfColumn.get(column.exprId()), column::toString);
  }

  /** The part of the key that the expression equals in every row. */
  Optional<Integer> totalPart(Expression expression) {
    return aliasOf(expression).filter(this::isTotal).map(Alias::part);
  }

  /** The lanes that have a row in every row of the chain. */
  List<DraftLane> unpaddedLanes() {
    List<DraftLane> unpadded = new ArrayList<>();
    for (int step = 0; step < steps.size(); step++) {
      if (steps.get(step) instanceof DraftStep.Join join
          && !join.kind().onlyTestsForMatch()
          && aliases.covers(KeyAliases.only(step))) {
        unpadded.addAll(
            join.input() instanceof DraftStep.Nested nested
                ? nested.chain().unpaddedLanes()
                : List.of(((DraftStep.Child) join.input()).lane()));
      }
    }
    return unpadded;
  }

  List<String> stepTexts() {
    return steps.stream().skip(1).map(DraftStep::text).toList();
  }

  /** Makes part {@code order[i]} of the key part {@code i}. */
  void renumber(List<Integer> order) {
    aliases.renumber(order);
    reorder(nullSafe, order);
    for (DraftStep step : steps) {
      if (step instanceof DraftStep.Join join && join.input() instanceof DraftStep.Nested nested) {
        reorder(nested.keyColumns(), order);
        nested.chain().renumber(order);
      } else if (step instanceof DraftStep.Join join
          && join.input() instanceof DraftStep.Child child) {
        child.lane().renumber(order);
      }
    }
  }

  private static <T> void reorder(List<T> parts, List<Integer> order) {
    Collections.copy(parts, order.stream().map(parts::get).toList());
  }

  /** If the output is in order by this key, takes on its numbering of the parts. */
  private boolean adopt(List<Expression> key) {
    List<Integer> order =
        key.stream().flatMap(part -> totalPart(part).stream()).distinct().toList();
    boolean same = order.size() == key.size() && order.size() == nullSafe.size();
    if (same) {
      renumber(order);
    }
    return same;
  }

  private DraftStep.Input child(
      LogicalPlan plan, @Nullable DraftChain chain, List<Expression> key) {
    List<Expression> columns = new ArrayList<>(addColumns(plan));
    for (int part = 0; part < key.size(); part++) {
      addKey(key.get(part), part, Expressions.indexOrAdd(columns, key.get(part)));
    }
    DraftLane lane = new DraftLane(plan, chain, columns, key);
    lanes.add(lane);
    return new DraftStep.Child(lane);
  }

  private DraftStep.Input nest(LogicalPlan plan, DraftChain chain, List<Expression> key) {
    List<Attribute> columns = addColumns(plan);
    List<Integer> output = new ArrayList<>(columns.stream().map(chain::slotOf).toList());
    List<Integer> keyColumns = new ArrayList<>();
    for (int part = 0; part < key.size(); part++) {
      int slot = chain.aliasOf(key.get(part)).orElseThrow().slot();
      if (!output.contains(slot)) {
        output.add(slot);
      }
      keyColumns.add(output.indexOf(slot));
      addKey(key.get(part), part, output.indexOf(slot));
    }
    IntStream.range(0, columns.size())
        .forEach(i ->
            chain.totalPart(columns.get(i)).ifPresent(part -> addKey(columns.get(i), part, i)));
    lanes.addAll(chain.lanes);
    hintedToMerge |= chain.hintedToMerge;
    return new DraftStep.Nested(chain, output, keyColumns);
  }

  private List<Attribute> addColumns(LogicalPlan plan) {
    List<Attribute> columns = Scala.list(plan.output());
    for (int i = 0; i < columns.size(); i++) {
      addColumn(columns.get(i), i);
    }
    return columns;
  }

  private void addColumn(Attribute column, int ordinal) {
    slotOfColumn.put(column.exprId(), addSlotInNextStep(ordinal));
  }

  private void addKey(Expression key, int part, int ordinal) {
    aliases.add(key, new Alias(part, KeyAliases.only(steps.size()), addSlotInNextStep(ordinal)));
  }

  private int addSlotInNextStep(int ordinal) {
    slots.add(new Chain.Slot(List.of(new Chain.Source(steps.size(), ordinal))));
    return slots.size() - 1;
  }

  private Optional<Alias> aliasOf(Expression expression) {
    Optional<Alias> known = aliases.find(expression);
    return known.isEmpty() && expression instanceof Coalesce
        ? merged(Scala.list(expression.children()))
        : known;
  }

  /** The key that {@code FULL JOIN ... USING} gives out. */
  private Optional<Alias> merged(List<Expression> keys) {
    List<Alias> all = keys.stream().flatMap(key -> aliasOf(key).stream()).toList();
    if (all.size() < keys.size()
        || all.stream().anyMatch(alias -> alias.part() != all.get(0).part())) {
      return Optional.empty();
    }
    BitSet sources = new BitSet();
    all.forEach(alias -> sources.or(alias.steps()));
    slots.add(
        new Chain.Slot(
            all.stream()
                .flatMap(alias -> slots.get(alias.slot()).sources().stream())
                .distinct()
                .toList()));
    return Optional.of(new Alias(all.get(0).part(), sources, slots.size() - 1));
  }

  private boolean isTotal(Alias alias) {
    return aliases.covers(alias.steps());
  }

  private List<Expression> bind(List<Expression> expressions) {
    return expressions.stream()
        .map(expression -> Expressions.bind(expression, this::slotOf))
        .toList();
  }

  private static Expression valueOf(NamedExpression column) {
    return column instanceof Attribute attribute
        ? attribute
        : ((Expression) column).children().head();
  }

  private static String words(List<Expression> expressions, String separator) {
    return expressions.stream().map(Expression::toString).collect(Collectors.joining(separator));
  }
}
