package io.lockstep.spark.exec;

import io.lockstep.kernels.combine.JoinKind;
import io.lockstep.kernels.merge.MergeChain;
import io.lockstep.spark.columns.Batch;
import io.lockstep.spark.columns.BatchSource;
import io.lockstep.spark.columns.Column;
import io.lockstep.spark.columns.KeyedBatch;
import io.lockstep.spark.columns.LongColumn;
import io.lockstep.spark.columns.Workspace;
import io.lockstep.spark.rows.Evaluator;
import io.lockstep.spark.rows.Expressions;
import io.lockstep.spark.rows.ProjectedSource;
import io.lockstep.spark.rows.RowPredicate;
import io.lockstep.spark.rows.RowProjection;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import org.apache.spark.sql.catalyst.expressions.Expression;
import org.apache.spark.sql.types.DataType;
import org.apache.spark.sql.types.DataTypes;

/** Wires a {@link Chain} up to the merge kernel, for one partition. */
final class ChainTask implements AutoCloseable {
  /** A child's rows in this partition. */
  record Input(BatchSource source, List<DataType> types) {}

  /** The kernel keeps about five ints and a key for each row of a step's largest chunk. */
  private static final int STEP_BYTES_PER_BATCH_ROW = 2 * (5 * Integer.BYTES + Long.BYTES);

  private final List<Expression> expressions;
  private final List<Input> children;
  private final int partition;
  private final Workspace workspace;
  private final List<BufferedLane> lanes = new ArrayList<>();

  /** The expressions of each child are bound to its columns by now. */
  ChainTask(
      List<Expression> expressions, List<Input> children, int partition, Workspace workspace) {
    this.expressions = expressions;
    this.children = children;
    this.partition = partition;
    this.workspace = workspace;
  }

  /** Reads nothing yet. */
  Gather build(Chain chain) {
    BufferedLane first = lane((Chain.Join) chain.steps().get(0));
    Steps steps = new Steps(chain, first);
    chain.steps().subList(1, chain.steps().size()).forEach(steps::add);
    workspace
        .newHolding()
        .update(
            (long) chain.steps().size()
                * workspace.limits().batchRows()
                * STEP_BYTES_PER_BATCH_ROW);
    return new Gather(
        steps.kernel.top(), steps.slots(chain.output()), chain.output().size(), workspace);
  }

  long longestRun() {
    return lanes.stream().mapToLong(BufferedLane::longestRun).max().orElse(0);
  }

  @Override
  public void close() {
    lanes.forEach(BufferedLane::close);
  }

  private BufferedLane lane(Chain.Join join) {
    Input input =
        join.input() instanceof Chain.Child child
            ? read(child)
            : read(((Chain.Nested) join.input()).chain());
    BufferedLane lane =
        new BufferedLane(input.source(), new KeyedBatch(input.types(), join.key()), workspace);
    lanes.add(lane);
    return lane;
  }

  private Input read(Chain.Child child) {
    Input input = children.get(child.index());
    List<Expression> columns = pick(child.columns());
    return new Input(
        ProjectedSource.of(input.source(), input.types(), columns, partition, workspace.limits()),
        Expressions.types(columns));
  }

  private Input read(Chain nested) {
    Gather gather = build(nested);
    BatchSource source =
        new BatchSource() {
          @Override
          public boolean read(Batch into) {
            int count = gather.next();
            for (int i = 0; i < gather.columns().length; i++) {
              into.column(i).append(gather.columns()[i], 0, count);
            }
            return count > 0;
          }

          @Override
          public void close() {}
        };
    return new Input(source, Arrays.stream(gather.columns()).map(Column::dataType).toList());
  }

  private List<Expression> pick(List<Integer> indexes) {
    return indexes.stream().map(expressions::get).toList();
  }

  /** One chain while it is being built. A step's index is also its stage's. */
  private final class Steps {
    final Chain chain;
    final MergeChain kernel;
    final List<Column[]> columnsByStep = new ArrayList<>();

    Steps(Chain chain, BufferedLane first) {
      this.chain = chain;
      this.kernel = new MergeChain(first, workspace.limits().batchRows(), workspace::checkpoint);
      columnsByStep.add(first.columns());
    }

    void add(Chain.Step step) {
      if (step instanceof Chain.Join join) {
        addJoin(join);
      } else if (step instanceof Chain.Filter filter) {
        kernel.apply(test(filter.conjuncts()));
        columnsByStep.add(new Column[0]);
      } else {
        List<Expression> computed = pick(((Chain.Compute) step).expressions());
        RowProjection projection = new RowProjection(computed, partition);
        Batch results = new Batch(Expressions.types(computed));
        kernel.apply(
            new SlotFunctions.Computation(projection, inputsOf(projection), results, workspace));
        columnsByStep.add(results.columns());
      }
    }

    void addJoin(Chain.Join join) {
      BufferedLane lane = lane(join);
      columnsByStep.add(lane.columns());
      List<int[]> keySources =
          join.keySources().stream()
              .map(steps -> steps.stream().mapToInt(step -> step).toArray())
              .toList();
      kernel.join(
          join.kind(),
          lane,
          keySources,
          join.conjuncts().isEmpty() ? null : test(join.conjuncts()));
      if (join.kind() == JoinKind.EXISTENCE) {
        // Its condition has the lane's columns by now. Later steps index these two values.
        Batch falseAndTrue = new Batch(List.of(DataTypes.BooleanType));
        ((LongColumn) falseAndTrue.column(0)).extend(2)[1] = 1;
        columnsByStep.set(columnsByStep.size() - 1, falseAndTrue.columns());
      }
    }

    SlotFunctions.Test test(List<Integer> conjuncts) {
      RowPredicate predicate = new RowPredicate(pick(conjuncts), partition);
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
