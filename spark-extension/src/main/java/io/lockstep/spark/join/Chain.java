package io.lockstep.spark.join;

import io.lockstep.kernels.combine.JoinKind;
import io.lockstep.spark.columns.KeyColumn;
import java.io.Serializable;
import java.util.List;

/**
 * What a join node does, as a left-deep list of steps. It holds no expression, only indexes into
 * the node's list of them, where Spark can find and rewrite them. Those between the joins are bound
 * to slots; those of a child are over that child's output.
 *
 * @param steps the first is a join, whose lane starts the chain
 * @param slots the columns that expressions and the output can name
 * @param output the slot of each output column
 */
public record Chain(List<Step> steps, List<Slot> slots, List<Integer> output)
    implements Serializable {
  /** A column of a step: of its lane, or one that it computes. */
  public record Source(int step, int column) implements Serializable {}

  /** The first source that is not NULL. Only the merged key of a full join has several. */
  public record Slot(List<Source> sources) implements Serializable {}

  public sealed interface Step extends Serializable {}

  /**
   * Joins a lane. An existence join has one column, which says whether there was a match.
   *
   * @param keySources sets of steps: the left key is NULL unless each set has a step with a row
   */
  public record Join(
      JoinKind kind,
      Input input,
      List<KeyColumn> key,
      List<List<Integer>> keySources,
      List<Integer> conjuncts)
      implements Step {}

  public record Filter(List<Integer> conjuncts) implements Step {}

  public record Compute(List<Integer> expressions) implements Step {}

  public sealed interface Input extends Serializable {}

  public record Child(int index, List<Integer> columns) implements Input {}

  /** The right side of a bushy join. */
  public record Nested(Chain chain) implements Input {}
}
