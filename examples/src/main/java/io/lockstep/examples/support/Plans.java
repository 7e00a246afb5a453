package io.lockstep.examples.support;

import io.lockstep.spark.shim.Scala;
import java.util.List;
import java.util.stream.Stream;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.execution.SparkPlanInfo;

/** Finds the joins in a physical plan, through adaptive stages and subqueries. */
public final class Plans {
  private Plans() {}

  /** The node names of a query's joins. They are final once the query has been collected. */
  public static List<String> joins(Dataset<?> query) {
    return joins(SparkPlanInfo.fromSparkPlan(query.queryExecution().executedPlan()));
  }

  public static List<String> joins(SparkPlanInfo plan) {
    return nodeNames(plan).filter(name -> name.matches("\\w+Join.*")).toList();
  }

  public static long countLockstep(List<String> joins) {
    return joins.stream().filter(name -> name.startsWith("Lockstep")).count();
  }

  private static Stream<String> nodeNames(SparkPlanInfo plan) {
    // A reused exchange or subquery lists the nodes of the original, which run only once.
    if (plan.nodeName().startsWith("Reused")) {
      return Stream.empty();
    }
    return Stream.concat(
        Stream.of(plan.nodeName()),
        Scala.<SparkPlanInfo>list(plan.children()).stream().flatMap(Plans::nodeNames));
  }
}
