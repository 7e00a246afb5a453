package io.lockstep.spark.plan;

import io.lockstep.kernels.combine.JoinKind;
import io.lockstep.spark.columns.Columns;
import io.lockstep.spark.shim.Scala;
import java.util.Arrays;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;
import org.apache.spark.sql.catalyst.expressions.Attribute;
import org.apache.spark.sql.catalyst.plans.logical.Join;
import org.apache.spark.sql.catalyst.plans.logical.LogicalPlan;
import org.apache.spark.sql.execution.SparkPlan;
import org.apache.spark.sql.execution.SparkPlanner;
import org.apache.spark.sql.execution.adaptive.BroadcastQueryStageExec;
import org.apache.spark.sql.execution.adaptive.LogicalQueryStage;
import org.apache.spark.sql.execution.adaptive.OptimizeSkewedJoin;
import org.apache.spark.sql.execution.adaptive.ShuffleQueryStageExec;
import org.apache.spark.sql.execution.datasources.v2.DataSourceV2ScanRelation;
import org.apache.spark.sql.execution.exchange.EnsureRequirements;
import org.apache.spark.sql.execution.joins.BroadcastHashJoinExec;
import org.apache.spark.sql.internal.SQLConf;
import org.apache.spark.util.Utils;
import scala.Option;

/** The joins for which Spark has a plan that Lockstep must not replace. */
record SparkChoice(SparkPlanner planner, Aligner aligner) implements ChainFinder.Judge {
  private static final Set<String> HINTS_FOR_OTHER_JOINS =
      Set.of("broadcast", "shuffle_hash", "shuffle_replicate_nl");

  /** A broadcast is Spark's unless all of the chain's lanes are co-sorted tables. */
  @Override
  public ChainFinder.Verdict on(EquiJoin equi) throws Decline {
    Join join = equi.join();
    if (join.isStreaming()) {
      throw new Decline(
          "it is a streaming join; only batch joins are taken, such as those inside foreachBatch");
    }
    for (String hint : hints(join)) {
      if (HINTS_FOR_OTHER_JOINS.contains(hint)) {
        throw new Decline("it has a " + hint + " hint; remove the hint");
      }
    }
    if (stageOf(join.left()).orElse(null) instanceof BroadcastQueryStageExec
        || stageOf(join.right()).orElse(null) instanceof BroadcastQueryStageExec) {
      throw broadcast();
    }
    checkSkew(equi);
    SparkPlan chosen = planner.JoinSelection().apply(join).head();
    return chain -> {
      if (chosen instanceof BroadcastHashJoinExec && !aligner.beatsBroadcast(chain)) {
        throw broadcast();
      }
    };
  }

  static void checkLane(LogicalPlan lane) throws Decline {
    for (Attribute column : Scala.<Attribute>list(lane.output())) {
      if (!Columns.canHold(column.dataType())) {
        throw new Decline(
            "the column "
                + column.name()
                + " has the type "
                + column.dataType().catalogString()
                + ", which Lockstep's columns cannot hold; cast it, and join DataFrames, not objects");
      }
    }
    if (lane.exists(
        node ->
            node instanceof DataSourceV2ScanRelation scan
                && scan.keyGroupedPartitioning().isDefined())) {
      throw new Decline(
          "a source reports storage partitions, and Spark did not find a sort-merge join on them that needs no shuffle; bucket every table alike on the key, or set spark.sql.sources.v2.bucketing.enabled=false to shuffle all");
    }
  }

  private static Decline broadcast() {
    return new Decline(
        "Spark broadcasts one side, which beats a shuffle; bucket and sort both by the key, or hint MERGE");
  }

  static List<String> hints(Join join) {
    return Stream.of(join.hint().leftHint(), join.hint().rightHint())
        .flatMap(
            hint -> Scala.optional(hint).flatMap(info -> Scala.optional(info.strategy())).stream())
        .map(strategy -> strategy.displayName())
        .toList();
  }

  /** Adaptive execution plans again once the shuffles are written, and only then is skew known. */
  private void checkSkew(EquiJoin equi) throws Decline {
    JoinKind kind = equi.kind();
    List<LogicalPlan> sides = List.of(equi.join().left(), equi.join().right());
    if (!(Boolean) planner.conf().getConf(SQLConf.SKEW_JOIN_ENABLED())
        || !sides.stream().allMatch(side -> partitionSizes(side).isPresent())) {
      return;
    }
    boolean splitsLeft = !kind.keepsUnmatchedRight() && kind != JoinKind.EXISTENCE;
    boolean splitsRight = kind == JoinKind.INNER || kind == JoinKind.RIGHT;
    if ((splitsLeft && isSkewed(sides.get(0))) || (splitsRight && isSkewed(sides.get(1)))) {
      throw new Decline(
          "a shuffled side is skewed, and Spark splits such partitions only under its own join; filter or salt the hot keys");
    }
  }

  private static boolean isSkewed(LogicalPlan side) {
    long[] sizes = partitionSizes(side).orElseThrow();
    long threshold =
        new OptimizeSkewedJoin(new EnsureRequirements(true, Option.empty()))
            .getSkewThreshold(Utils.median(sizes, false));
    return Arrays.stream(sizes).anyMatch(size -> size > threshold);
  }

  private static Optional<long[]> partitionSizes(LogicalPlan side) {
    return stageOf(side).orElse(null) instanceof ShuffleQueryStageExec stage
            && stage.isMaterialized()
        ? Scala.optional(stage.mapStats()).map(statistics -> statistics.bytesByPartitionId())
        : Optional.empty();
  }

  private static Optional<SparkPlan> stageOf(LogicalPlan side) {
    return side instanceof LogicalQueryStage stage
        ? Optional.of(stage.physicalPlan())
        : Optional.empty();
  }
}
