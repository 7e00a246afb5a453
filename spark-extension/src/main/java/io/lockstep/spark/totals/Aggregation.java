package io.lockstep.spark.totals;

import io.lockstep.spark.columns.Batch;
import io.lockstep.spark.columns.Column;
import io.lockstep.spark.columns.Workspace;
import io.lockstep.spark.rows.Expressions;
import java.io.Serializable;
import java.util.ArrayList;
import java.util.List;
import org.apache.spark.sql.catalyst.expressions.Attribute;
import org.apache.spark.sql.catalyst.expressions.Expression;
import org.apache.spark.sql.catalyst.expressions.aggregate.AggregateFunction;
import org.apache.spark.sql.types.DataType;
import org.apache.spark.sql.vectorized.ColumnarBatch;
import scala.collection.Iterator;

/**
 * Turns a partition's batches into a row for each group: its key, then the buffers of simple
 * functions. With no key, the partition is one group, even if it is empty.
 */
public final class Aggregation {
  /** How the rows come, and what they are. */
  public enum Step {
    /** Rows with one key are neighbours. */
    NEIGHBOURS,
    /** In any order. A key may come out more than once. */
    HASHED,
    /**
     * The same, where the next step takes a key's repeats so cheaply that few are not worth
     * finding.
     */
    HASHED_LOOSELY,
    /** Each row is the output of an earlier step, and those with one key are neighbours. */
    MERGING
  }

  /** What to compute. */
  public record Plan(
      List<Expression> key,
      Step step,
      List<AggregateFunction> functions,
      List<Attribute> input,
      List<DataType> output)
      implements Serializable {}

  private final Iterator<ColumnarBatch> batches;
  private final Workspace.Holding holding;
  private final Grouping grouping;
  private final Batch output;
  private final Column[] batch;
  private final Operands key;
  private final Operands arguments;

  /** By total: its argument, or -1 if it counts rows. */
  private final int[] reads;

  private final Column[] inputs;
  private boolean ended;

  /** The batches must be Lockstep's own. */
  public Aggregation(
      Plan plan, Iterator<ColumnarBatch> batches, int partition, Workspace workspace) {
    List<Expression> used = new ArrayList<>();
    List<Total> totals = new ArrayList<>();
    List<Integer> places = new ArrayList<>();
    for (AggregateFunction function : plan.functions) {
      boolean merges = plan.step == Step.MERGING;
      boolean readsRows = !merges && !Totals.countsRows(function);
      if (readsRows) {
        used.add(Totals.input(function));
      }
      for (Total total : Totals.of(function, !plan.key.isEmpty())) {
        if (merges) {
          used.add(plan.input.get(plan.key.size() + totals.size()));
        }
        totals.add(merges ? total.merging() : total);
        places.add(merges || readsRows ? used.size() - 1 : -1);
      }
    }
    List<DataType> keyTypes = Expressions.types(plan.key);
    this.batches = batches;
    this.holding = workspace.newHolding();
    this.grouping =
        plan.key.isEmpty()
            ? new OneGroup(totals)
            : switch (plan.step) {
              case NEIGHBOURS, MERGING -> new AdjacentGroups(keyTypes, totals);
              case HASHED -> new HashedGroups(keyTypes, totals, false, workspace);
              case HASHED_LOOSELY -> new HashedGroups(keyTypes, totals, true, workspace);
            };
    this.output = new Batch(plan.output);
    this.batch = new Column[plan.input.size()];
    this.key = new Operands(Expressions.bind(plan.key, plan.input), partition);
    this.arguments = new Operands(Expressions.bind(used, plan.input), partition);
    this.reads = places.stream().mapToInt(place -> place).toArray();
    this.inputs = new Column[reads.length];
  }

  public Column[] columns() {
    return output.columns();
  }

  /** Moves to the next groups and returns their number, or 0 at the end. */
  public int next() {
    output.clear();
    grouping.drain(output);
    while (output.size() == 0 && !ended) {
      ended = !batches.hasNext();
      if (ended) {
        grouping.end(output);
      } else {
        add(batches.next());
      }
      grouping.drain(output);
    }
    holding.update(
        output.retainedBytes()
            + key.retainedBytes()
            + arguments.retainedBytes()
            + grouping.retainedBytes());
    return output.size();
  }

  private void add(ColumnarBatch next) {
    int rows = next.numRows();
    for (int i = 0; i < batch.length; i++) {
      batch[i] = (Column) next.column(i);
    }
    Column[] keyColumns = key.of(batch, rows);
    Column[] values = arguments.of(batch, rows);
    for (int i = 0; i < inputs.length; i++) {
      // A count of rows looks at no column, so any will do.
      inputs[i] = reads[i] < 0 ? output.column(0) : values[reads[i]];
    }
    grouping.add(keyColumns, inputs, rows, output);
  }
}
