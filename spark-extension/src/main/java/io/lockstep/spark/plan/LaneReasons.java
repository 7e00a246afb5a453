package io.lockstep.spark.plan;

import io.lockstep.spark.exec.JoinText;
import io.lockstep.spark.shim.Scala;
import java.util.List;
import java.util.stream.Collectors;
import org.apache.spark.sql.catalyst.expressions.Attribute;
import org.apache.spark.sql.catalyst.expressions.Cast;
import org.apache.spark.sql.catalyst.expressions.Expression;
import org.apache.spark.sql.catalyst.plans.logical.LogicalPlan;
import org.apache.spark.sql.execution.adaptive.LogicalQueryStage;
import org.apache.spark.sql.execution.datasources.LogicalRelation;
import org.apache.spark.sql.internal.SQLConf;
import org.jspecify.annotations.Nullable;

/** Words for why a lane would be shuffled or sorted. Explain shows them where the plan does so. */
record LaneReasons(DraftLane lane, Alignment alignment) {
  JoinText.Lane text() {
    // Once its shuffle has run, a lane is a stage over the plan that it was.
    LogicalPlan plan =
        lane.plan instanceof LogicalQueryStage stage ? stage.logicalPlan() : lane.plan;
    BucketedTable table = BucketedTable.under(plan).orElse(null);
    return new JoinText.Lane(
        Tables.describe(plan), whyShuffled(plan, table), whySorted(plan, table));
  }

  private String whyShuffled(LogicalPlan plan, @Nullable BucketedTable table) {
    if (!SQLConf.get().bucketingEnabled()) {
      return "bucketing is off; set spark.sql.sources.bucketing.enabled=true";
    }
    for (int part : alignment.hashedParts()) {
      Expression key = lane.key().get(part);
      if (key instanceof Cast cast && cast.child() instanceof Attribute column) {
        return "its key "
            + column.name()
            + " is "
            + column.dataType().sql()
            + " but is compared as "
            + cast.dataType().sql()
            + ", which hashes differently; store it as "
            + cast.dataType().sql();
      }
      if (!(key instanceof Attribute) || (table != null && table.nameOf(key).isEmpty())) {
        return "its key "
            + name(key)
            + " is computed; store that value in a column, and "
            + remedy();
      }
    }
    if (table == null) {
      return (isTable(plan)
              ? "it is not bucketed; "
              : "it is computed, and not partitioned as the other lanes are; save it, and ")
          + remedy();
    }
    String stored =
        "it has "
            + table.spec().numBuckets()
            + " buckets on "
            + Scala.list(table.spec().bucketColumnNames());
    return stored + ", which do not line up with the join; " + remedy();
  }

  private String whySorted(LogicalPlan plan, @Nullable BucketedTable table) {
    if (table == null) {
      return (isTable(plan)
              ? "it has no known order; "
              : "it is computed, in no known order; save it, and ")
          + remedy();
    }
    return table
        .whySparkScans()
        .orElse(
            "its files are not sorted by "
                + names(alignment.sortedParts().subList(0, 1))
                + "; "
                + remedy());
  }

  private String remedy() {
    String count = alignment.tasks() > 0 ? String.valueOf(alignment.tasks()) : "n";
    return "write it with bucketBy("
        + count
        + ", "
        + names(alignment.hashedParts())
        + ").sortBy("
        + names(alignment.sortedParts())
        + ")";
  }

  private String names(List<Integer> parts) {
    return parts.stream()
        .map(lane.key()::get)
        .map(LaneReasons::name)
        .collect(Collectors.joining(", "));
  }

  private static String name(Expression key) {
    return key instanceof Attribute column ? column.name() : key.sql();
  }

  private static boolean isTable(LogicalPlan plan) {
    return Tables.belowFiltersAndProjections(plan) instanceof LogicalRelation;
  }
}
