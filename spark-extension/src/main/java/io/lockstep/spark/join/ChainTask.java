package io.lockstep.spark.join;

import io.lockstep.spark.columns.Batch;
import io.lockstep.spark.columns.BatchSource;
import io.lockstep.spark.columns.BlockStream;
import io.lockstep.spark.columns.ForwardingSource;
import io.lockstep.spark.columns.KeyColumn;
import io.lockstep.spark.columns.Workspace;
import io.lockstep.spark.rows.Expressions;
import io.lockstep.spark.rows.ProjectedSource;
import java.util.ArrayList;
import java.util.List;
import java.util.function.UnaryOperator;
import org.apache.spark.sql.catalyst.expressions.Expression;
import org.apache.spark.sql.execution.metric.SQLMetric;
import org.apache.spark.sql.types.DataType;

/**
 * Opens a node's chains in one partition.
 *
 * @param expressions the node's list; those of each child are bound to its columns by now
 */
public record ChainTask(
    List<Expression> expressions, int partition, Workspace workspace, JoinCounts counts) {
  /** A child's rows in this partition, and whether they are in the order of its key. */
  public record Child(
      BatchSource source, List<DataType> types, boolean sorted, SQLMetric rowsRead) {}

  /** The result takes over the children. It is in key order if the chain merges. */
  public JoinedRows open(Chain chain, List<Child> children, boolean merges) {
    return join(new Wiring(this, chain), lanes(chain, children, merges), merges);
  }

  List<Expression> pick(List<Integer> indexes) {
    return indexes.stream().map(expressions::get).toList();
  }

  private static JoinedRows join(Wiring wiring, List<Input> lanes, boolean merges) {
    if (merges) {
      return new MergeJoin(wiring, lanes);
    }
    return lanes.stream().allMatch(lane -> lane.shuffled() != null)
        ? new SlicedJoin(wiring, lanes)
        : new HashJoin(wiring, lanes, 0);
  }

  private List<Input> lanes(Chain chain, List<Child> children, boolean merges) {
    List<Input> lanes = new ArrayList<>();
    for (Chain.Step step : chain.steps()) {
      if (step instanceof Chain.Join join && join.input() instanceof Chain.Child picked) {
        lanes.add(lane(children.get(picked.index()), pick(picked.columns()), join.key()));
      } else if (step instanceof Chain.Join join && join.input() instanceof Chain.Nested nested) {
        Wiring wiring = new Wiring(this, nested.chain());
        List<Input> inner = lanes(nested.chain(), children, merges);
        lanes.add(
            new Input(
                new Copied(join(wiring, inner, merges)),
                wiring.outputTypes(inner),
                join.key(),
                merges,
                null));
      }
    }
    return lanes;
  }

  private Input lane(Child child, List<Expression> columns, List<KeyColumn> key) {
    UnaryOperator<BatchSource> project =
        ProjectedSource.of(child.types(), columns, partition, workspace.limits());
    UnaryOperator<BatchSource> toLane = rows -> project.apply(counted(rows, child.rowsRead()));
    return new Input(
        toLane.apply(child.source()),
        Expressions.types(columns),
        key,
        child.sorted(),
        child.source() instanceof BlockStream blocks ? new Input.Shuffled(blocks, toLane) : null);
  }

  private static BatchSource counted(BatchSource source, SQLMetric rows) {
    return new ForwardingSource(source) {
      @Override
      public boolean read(Batch into) {
        int before = into.size();
        boolean more = source.read(into);
        rows.add(into.size() - before);
        return more;
      }
    };
  }

  private record Copied(JoinedRows rows) implements BatchSource {
    @Override
    public boolean read(Batch into) {
      int count = rows.next();
      for (int i = 0; count > 0 && i < rows.columns().length; i++) {
        into.column(i).append(rows.columns()[i], 0, count);
      }
      return count > 0;
    }

    @Override
    public void close() {
      rows.close();
    }
  }
}
