package io.lockstep.spark;

import io.lockstep.spark.exec.LockstepJoin;
import io.lockstep.spark.exec.LockstepMergeJoin;
import io.lockstep.spark.exec.LockstepScan;
import io.lockstep.spark.explain.LockstepReasons;
import io.lockstep.spark.shim.Scala;
import java.util.List;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.execution.SortExec;
import org.apache.spark.sql.execution.SparkPlan;
import org.apache.spark.sql.execution.adaptive.AdaptiveSparkPlanExec;
import org.apache.spark.sql.execution.adaptive.QueryStageExec;
import org.apache.spark.sql.execution.exchange.ShuffleExchangeExec;

/** Questions about a query's current physical plan. */
record Plan(SparkPlan root) {
  static Plan of(Dataset<?> query) {
    return new Plan(query.queryExecution().executedPlan());
  }

  <T> List<T> all(Class<T> kind) {
    return nodes(root).filter(kind::isInstance).map(kind::cast).toList();
  }

  /** The plan, and those of its subqueries at any depth. */
  Stream<Plan> withSubqueries() {
    return Stream.concat(
        Stream.of(this),
        nodes(root)
            .flatMap(node -> Scala.<SparkPlan>list(node.subqueries()).stream())
            .flatMap(inner -> new Plan(inner).withSubqueries()));
  }

  List<LockstepJoin> joins() {
    return all(LockstepJoin.class);
  }

  List<LockstepScan> scans() {
    return all(LockstepScan.class);
  }

  /** The number of children of each join, from the top. */
  List<Integer> laneCounts() {
    return joins().stream().map(join -> join.children().size()).toList();
  }

  int shuffles() {
    return all(ShuffleExchangeExec.class).size();
  }

  /** Spark's sorts, and the lanes that a merge sorts itself. */
  int sorts() {
    long inMerges =
        all(LockstepMergeJoin.class).stream()
            .mapToLong(join ->
                IntStream.range(0, join.children().size())
                    .filter(lane -> !join.isSorted(lane))
                    .count())
            .sum();
    return all(SortExec.class).size() + (int) inMerges;
  }

  long metric(Class<? extends SparkPlan> kind, String name) {
    return all(kind).stream().mapToLong(node -> node.metrics().apply(name).value()).sum();
  }

  String reasons() {
    return new LockstepReasons().generateExtendedInfo(root);
  }

  private static Stream<SparkPlan> nodes(SparkPlan plan) {
    List<SparkPlan> children =
        plan instanceof AdaptiveSparkPlanExec adaptive
            ? List.of(adaptive.executedPlan())
            : plan instanceof QueryStageExec stage
                ? List.of(stage.plan())
                : Scala.list(plan.children());
    return Stream.concat(Stream.of(plan), children.stream().flatMap(Plan::nodes));
  }
}
