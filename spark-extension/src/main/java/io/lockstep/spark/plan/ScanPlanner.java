package io.lockstep.spark.plan;

import io.lockstep.spark.columns.Limits;
import io.lockstep.spark.exec.LockstepScan;
import io.lockstep.spark.rows.Expressions;
import io.lockstep.spark.shim.Scala;
import java.util.List;
import org.apache.spark.sql.catalyst.expressions.Alias;
import org.apache.spark.sql.catalyst.expressions.Attribute;
import org.apache.spark.sql.catalyst.expressions.Expression;
import org.apache.spark.sql.catalyst.expressions.NamedExpression;
import org.apache.spark.sql.execution.FileSourceScanExec;
import org.apache.spark.sql.execution.FilterExec;
import org.apache.spark.sql.execution.ProjectExec;
import org.apache.spark.sql.execution.SparkPlan;

/** Replaces Spark's plan for a bucketed lane, pruning and pushdown included, by one scan node. */
final class ScanPlanner {
  private ScanPlanner() {}

  /** Returns Spark's plan itself unless it is a file scan under one filter and one projection. */
  static SparkPlan replace(
      SparkPlan spark, DraftLane lane, Alignment alignment, boolean sorted, Limits limits) {
    SparkPlan filtered = spark instanceof ProjectExec project ? project.child() : spark;
    SparkPlan leaf = filtered instanceof FilterExec filter ? filter.child() : filtered;
    if (!(leaf instanceof FileSourceScanExec scan)) {
      return spark;
    }
    List<Attribute> stored = Scala.list(scan.output());
    List<Attribute> output = Scala.list(spark.output());
    List<Expression> projections =
        Scala.<NamedExpression>list(
                spark instanceof ProjectExec project ? project.projectList() : spark.output())
            .stream()
            .map(column -> column instanceof Alias alias ? alias.child() : (Expression) column)
            .toList();
    List<Expression> filters =
        filtered instanceof FilterExec filter
            ? Expressions.conjuncts(filter.condition())
            : List.of();
    List<Expression> key = Expressions.bind(lane.key(), output);
    LockstepScan.Layout layout =
        new LockstepScan.Layout(
            alignment.hashedParts().stream().map(key::get).toList(),
            alignment.tasks(),
            alignment.sortedParts().stream().map(key::get).toList(),
            sorted,
            limits);
    SparkPlan node =
        new LockstepScan(
            layout,
            spark.output(),
            Scala.seq(Expressions.bind(projections, stored)),
            Scala.seq(Expressions.bind(filters, stored)),
            scan.partitionFilters(),
            scan.dataFilters(),
            new LockstepScan.Listing(scan));
    node.setLogicalLink(lane.plan);
    return node;
  }
}
