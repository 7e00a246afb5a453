package io.lockstep.spark.plan;

import io.lockstep.spark.shim.Scala;
import java.util.List;
import java.util.stream.Stream;
import org.apache.spark.sql.catalyst.analysis.NamedRelation;
import org.apache.spark.sql.catalyst.catalog.HiveTableRelation;
import org.apache.spark.sql.catalyst.plans.logical.Filter;
import org.apache.spark.sql.catalyst.plans.logical.LogicalPlan;
import org.apache.spark.sql.catalyst.plans.logical.Project;
import org.apache.spark.sql.execution.adaptive.LogicalQueryStage;
import org.apache.spark.sql.execution.columnar.InMemoryRelation;
import org.apache.spark.sql.execution.datasources.HadoopFsRelation;
import org.apache.spark.sql.execution.datasources.LogicalRelation;

/** The tables under a plan. */
public final class Tables {
  private static final int MOST_NAMES = 3;

  private Tables() {}

  /** Their names, as a user would know them. */
  public static String describe(LogicalPlan plan) {
    List<String> names = leaves(plan).map(Tables::name).distinct().limit(MOST_NAMES + 1).toList();
    String shown = String.join(", ", names.subList(0, Math.min(names.size(), MOST_NAMES)));
    return names.size() == 1 ? shown : "(" + shown + (names.size() > MOST_NAMES ? ", ...)" : ")");
  }

  /** Their total size. Spark's estimate for a join is a product, and says little. */
  static double bytes(LogicalPlan plan) {
    return leaves(plan).mapToDouble(leaf -> leaf.stats().sizeInBytes().doubleValue()).sum();
  }

  /** The same, or the size of the plan's own rows once a shuffle has counted them. */
  static double bytesOrMeasured(LogicalPlan plan) {
    return plan instanceof LogicalQueryStage stage && stage.stats().isRuntime()
        ? stage.stats().sizeInBytes().doubleValue()
        : bytes(plan);
  }

  static LogicalPlan belowFiltersAndProjections(LogicalPlan plan) {
    while (plan instanceof Project || plan instanceof Filter) {
      plan = plan.children().head();
    }
    return plan;
  }

  private static Stream<LogicalPlan> leaves(LogicalPlan plan) {
    return Scala.<LogicalPlan>list(plan.collectLeaves()).stream()
        .flatMap(leaf ->
            leaf instanceof LogicalQueryStage stage
                ? leaves(stage.logicalPlan())
                : Stream.of(leaf));
  }

  private static String name(LogicalPlan leaf) {
    if (leaf instanceof LogicalRelation relation && relation.catalogTable().isDefined()) {
      return relation.catalogTable().get().identifier().table();
    } else if (leaf instanceof LogicalRelation relation
        && relation.relation() instanceof HadoopFsRelation files
        && files.location().rootPaths().nonEmpty()) {
      return files.location().rootPaths().head().getName();
    } else if (leaf instanceof HiveTableRelation hive) {
      return hive.tableMeta().identifier().table();
    } else if (leaf instanceof InMemoryRelation cached) {
      return Scala.optional(cached.cacheBuilder().tableName()).orElse("a cached frame");
    }
    return leaf instanceof NamedRelation named ? named.name() : leaf.nodeName();
  }
}
