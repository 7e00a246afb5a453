package io.lockstep.spark.join;

import io.lockstep.kernels.combine.JoinChain;
import io.lockstep.kernels.combine.JoinKind;
import io.lockstep.spark.columns.Batch;
import io.lockstep.spark.columns.Column;
import io.lockstep.spark.columns.LongColumn;
import io.lockstep.spark.columns.Workspace;
import io.lockstep.spark.rows.Evaluator;
import io.lockstep.spark.rows.Expressions;
import io.lockstep.spark.rows.RowPredicate;
import io.lockstep.spark.rows.RowProjection;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import org.apache.spark.sql.catalyst.expressions.Expression;
import org.apache.spark.sql.types.DataType;
import org.apache.spark.sql.types.DataTypes;

/**
 * Connects a {@link Chain} to either kernel, as often as a join has turns. A step's index is also
 * its stage's.
 */
final class Wiring {
  /** A lane in the form that a kernel takes, and the rows that its positions point into. */
  record Lane<L>(L rows, Batch batch) {}

  private final ChainTask task;
  private final Chain chain;

  // Both by the indexes of their expressions, so that each is compiled once.
  private final Map<List<Integer>, RowPredicate> predicates = new HashMap<>();

  private final Map<List<Integer>, SlotFunctions.Results> results = new HashMap<>();

  Wiring(ChainTask task, Chain chain) {
    this.task = task;
    this.chain = chain;
  }

  ChainTask task() {
    return task;
  }

  Workspace workspace() {
    return task.workspace();
  }

  /** Adds the other lanes, and the steps between them, to a kernel that has its first. */
  <L> Gather gather(JoinChain<L> kernel, Batch first, List<Lane<L>> others) {
    Steps<L> steps = new Steps<>(kernel, first.columns(), others.iterator());
    chain.steps().subList(1, chain.steps().size()).forEach(steps::add);
    return new Gather(
        kernel.top(), steps.slots(chain.output()), chain.output().size(), workspace());
  }

  List<DataType> outputTypes(List<Input> lanes) {
    Iterator<Input> lane = lanes.iterator();
    List<List<DataType>> byStep = new ArrayList<>();
    for (Chain.Step step : chain.steps()) {
      if (step instanceof Chain.Join join) {
        List<DataType> types = lane.next().types();
        byStep.add(join.kind() == JoinKind.EXISTENCE ? List.of(DataTypes.BooleanType) : types);
      } else {
        byStep.add(
            step instanceof Chain.Compute compute
                ? Expressions.types(task.pick(compute.expressions()))
                : List.of());
      }
    }
    return chain.output().stream()
        .map(slot -> chain.slots().get(slot).sources().get(0))
        .map(source -> byStep.get(source.step()).get(source.column()))
        .toList();
  }

  private final class Steps<L> {
    final JoinChain<L> kernel;
    final Iterator<Lane<L>> lanes;
    final List<Column[]> columnsByStep = new ArrayList<>();

    Steps(JoinChain<L> kernel, Column[] first, Iterator<Lane<L>> lanes) {
      this.kernel = kernel;
      this.lanes = lanes;
      columnsByStep.add(first);
    }

    void add(Chain.Step step) {
      if (step instanceof Chain.Join join) {
        addJoin(join, lanes.next());
      } else if (step instanceof Chain.Filter filter) {
        kernel.apply(test(filter.conjuncts()));
        columnsByStep.add(new Column[0]);
      } else {
        SlotFunctions.Results computed =
            results.computeIfAbsent(((Chain.Compute) step).expressions(), this::compile);
        kernel.apply(
            new SlotFunctions.Computation(
                computed, inputsOf(computed.projection()), workspace().limits()));
        columnsByStep.add(computed.rows().columns());
      }
    }

    void addJoin(Chain.Join join, Lane<L> lane) {
      columnsByStep.add(lane.batch().columns());
      List<int[]> keySources =
          join.keySources().stream()
              .map(steps -> steps.stream().mapToInt(step -> step).toArray())
              .toList();
      kernel.join(
          join.kind(),
          lane.rows(),
          keySources,
          join.conjuncts().isEmpty() ? null : test(join.conjuncts()));
      if (join.kind() == JoinKind.EXISTENCE) {
        // Its condition has the lane's columns by now. Later steps index these two values.
        Batch falseAndTrue = new Batch(List.of(DataTypes.BooleanType));
        ((LongColumn) falseAndTrue.column(0)).extend(2)[1] = 1;
        columnsByStep.set(columnsByStep.size() - 1, falseAndTrue.columns());
      }
    }

    SlotFunctions.Results compile(List<Integer> indexes) {
      List<Expression> computed = task.pick(indexes);
      return new SlotFunctions.Results(
          new RowProjection(computed, task.partition()),
          new Batch(Expressions.types(computed)),
          workspace().newHolding());
    }

    SlotFunctions.Test test(List<Integer> conjuncts) {
      RowPredicate predicate =
          predicates.computeIfAbsent(
              conjuncts, key -> new RowPredicate(task.pick(key), task.partition()));
      return new SlotFunctions.Test(predicate, inputsOf(predicate));
    }

    SlotColumns inputsOf(Evaluator evaluator) {
      return slots(Arrays.stream(evaluator.inputs()).boxed().toList());
    }

    SlotColumns slots(List<Integer> indexes) {
      return new SlotColumns(
          indexes.stream().map(chain.slots()::get).toList(), kernel.top(), columnsByStep);
    }
  }
}
