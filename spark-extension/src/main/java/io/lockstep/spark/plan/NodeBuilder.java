package io.lockstep.spark.plan;

import io.lockstep.spark.columns.Limits;
import io.lockstep.spark.exec.JoinLayout;
import io.lockstep.spark.exec.JoinText;
import io.lockstep.spark.exec.LaneLayout;
import io.lockstep.spark.exec.LaneNode;
import io.lockstep.spark.exec.LockstepHashJoin;
import io.lockstep.spark.exec.LockstepJoin;
import io.lockstep.spark.join.Chain;
import io.lockstep.spark.rows.Expressions;
import io.lockstep.spark.settings.Setting;
import io.lockstep.spark.shim.Scala;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.function.Function;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.apache.spark.sql.catalyst.expressions.Attribute;
import org.apache.spark.sql.catalyst.expressions.Expression;
import org.apache.spark.sql.execution.SparkPlan;
import org.apache.spark.sql.execution.SparkPlanner;
import org.apache.spark.sql.internal.SQLConf;
import org.jspecify.annotations.Nullable;

/** Plans a finished draft's lanes, and puts the join node over them. */
record NodeBuilder(SparkPlanner planner, Aligner aligner) {
  /** A node, and how its output is partitioned. */
  record Built(SparkPlan node, Optional<Hashing> hashing) {}

  /** A lane as Spark plans it, and what gives Lockstep's own nodes if it is scanned. */
  private record Lane(
      DraftLane draft, SparkPlan spark, Placement placement, Function<LaneLayout, SparkPlan> ours) {
    SparkPlan in(Alignment alignment, Limits limits) {
      if (!placement.scanned() || !alignment.takesAsItLies(placement)) {
        return spark;
      }
      List<Expression> key = Expressions.bind(draft.key(), Scala.list(spark.output()));
      SparkPlan node = ours.apply(alignment.layout(placement, key, limits));
      node.setLogicalLink(draft.plan);
      return node;
    }
  }

  Built build(DraftChain draft, List<Attribute> output) {
    List<Lane> lanes = draft.lanes.stream().map(this::place).toList();
    Alignment alignment =
        aligner.align(lanes.stream().map(Lane::placement).toList(), draft.nullSafe.size());
    Limits limits = limits(lanes.size(), planner.conf());
    List<SparkPlan> children = lanes.stream().map(lane -> lane.in(alignment, limits)).toList();
    List<JoinText.Lane> reasons =
        draft.lanes.stream().map(lane -> new LaneReasons(lane, alignment).text()).toList();
    draft.renumber(alignment.sortedParts());
    LockstepJoin node = node(draft, output, children, alignment, limits, reasons, null);
    // Spark has yet to add its exchanges, so only these lanes are known to stay in order.
    boolean merges =
        draft.hintedToMerge() || children.stream().anyMatch(LaneNode.class::isInstance);
    return new Built(
        merges ? node.asMerge() : node,
        Optional.of(new Hashing(node.hashedOutput(), alignment.tasks())));
  }

  /** A node that stands for Spark's plan, over lanes that Spark has aligned. */
  static LockstepJoin inPlace(
      DraftChain draft, SparkPlan spark, List<SparkPlan> children, List<JoinText.Lane> reasons) {
    Alignment asTheyLie =
        new Alignment(List.of(), 0, IntStream.range(0, draft.nullSafe.size()).boxed().toList());
    return node(
        draft,
        Scala.list(spark.output()),
        children,
        asTheyLie,
        limits(children.size(), spark.conf()),
        reasons,
        new JoinLayout.Inherited(spark.outputPartitioning()));
  }

  private static Limits limits(int lanes, SQLConf conf) {
    return Limits.forLanes(lanes, Setting.BATCH_ROWS.get(conf), Setting.SPILL_THRESHOLD.get(conf));
  }

  private Lane place(DraftLane lane) {
    Built built = plan(lane);
    SparkPlan spark = built.node();
    Placement usual = Placement.of(lane, built.hashing());
    return DerivedLane.of(spark)
        .flatMap(rows ->
            rows.placement(Scala.list(spark.output()), lane.key(), usual.bytes())
                .map(placement -> new Lane(lane, spark, placement, rows.planner())))
        .orElseGet(
            () -> new Lane(lane, spark, usual, layout -> ScanPlanner.replace(spark, layout)));
  }

  private Built plan(DraftLane lane) {
    DraftChain chain = lane.chain;
    if (chain == null) {
      return new Built(planner.plan(lane.plan).next(), Hashing.estimate(lane.plan));
    }
    Built built = build(chain, Scala.list(lane.plan.output()));
    built.node().setLogicalLink(lane.plan);
    return built;
  }

  /** The draft's parts are in sort order by now. */
  private static LockstepJoin node(
      DraftChain draft,
      List<Attribute> output,
      List<SparkPlan> children,
      Alignment alignment,
      Limits limits,
      List<JoinText.Lane> reasons,
      JoinLayout.@Nullable Inherited inherited) {
    ChainWriter writer = new ChainWriter();
    Chain chain = writer.write(draft, output.stream().map(draft::slotOf).toList());
    List<Integer> hashedParts =
        alignment.hashedParts().stream().map(alignment.sortedParts()::indexOf).toList();
    List<List<Integer>> outputKeys =
        Stream.<List<Integer>>generate(ArrayList::new).limit(draft.nullSafe.size()).toList();
    for (int ordinal = 0; ordinal < output.size(); ordinal++) {
      int column = ordinal;
      draft.totalPart(output.get(column)).ifPresent(part -> outputKeys.get(part).add(column));
    }
    List<Integer> unpadded = draft.unpaddedLanes().stream().map(draft.lanes::indexOf).toList();
    JoinLayout layout =
        new JoinLayout(
            writer.childKeys,
            hashedParts,
            alignment.tasks(),
            outputKeys,
            unpadded,
            limits,
            inherited);
    JoinText text = new JoinText(draft.lanes.get(0).key().toString(), draft.stepTexts(), reasons);
    return new LockstepHashJoin(
        chain, layout, Scala.seq(output), Scala.seq(writer.pool), Scala.seq(children), text);
  }
}
