package io.lockstep.conformance.tpc;

import static scala.jdk.javaapi.CollectionConverters.asJava;
import static scala.jdk.javaapi.CollectionConverters.asScala;

import io.lockstep.conformance.tpc.TieGroups.SortedRow;
import java.util.Iterator;
import java.util.List;
import java.util.stream.Stream;
import org.apache.commons.collections4.IteratorUtils;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.SparkSession;
import org.apache.spark.sql.catalyst.expressions.Alias;
import org.apache.spark.sql.catalyst.expressions.NamedExpression;
import org.apache.spark.sql.catalyst.expressions.SortOrder;
import org.apache.spark.sql.catalyst.plans.logical.GlobalLimit;
import org.apache.spark.sql.catalyst.plans.logical.LocalLimit;
import org.apache.spark.sql.catalyst.plans.logical.LogicalPlan;
import org.apache.spark.sql.catalyst.plans.logical.Project;
import org.apache.spark.sql.catalyst.plans.logical.Sort;
import org.apache.spark.sql.catalyst.plans.logical.WithCTE;
import org.apache.spark.sql.classic.Dataset;
import scala.Option;
import scala.collection.immutable.Seq;

/** Runs a query without its outermost LIMIT, and with its sort keys, which it need not select. */
final class SortKeys {
  private SortKeys() {}

  /** Without an ORDER BY every key is empty, so all rows tie. */
  static Iterator<SortedRow> rows(SparkSession spark, String sql) {
    LogicalPlan plan = spark.sql(sql).queryExecution().analyzed();
    int width = plan.output().size();
    Iterator<Row> rows =
        Dataset.ofRows((org.apache.spark.sql.classic.SparkSession) spark, unlimited(plan))
            .toLocalIterator();
    return IteratorUtils.transformedIterator(
        rows, row -> new SortedRow(Cells.of(row, 0, width), Cells.of(row, width, row.size())));
  }

  private static LogicalPlan unlimited(LogicalPlan plan) {
    return switch (plan) {
      case WithCTE query -> query.withNewPlan(unlimited(query.plan()));
      case GlobalLimit limit when limit.child() instanceof LocalLimit local ->
          withKeys(local.child());
      default -> withKeys(plan);
    };
  }

  private static LogicalPlan withKeys(LogicalPlan plan) {
    return switch (plan) {
      case Sort sort ->
          project(sort.output(), asJava(sort.order()).stream().map(SortKeys::named), sort);
      case Project project -> {
        LogicalPlan child = withKeys(project.child());
        int width = project.child().output().size();
        yield project(project.projectList(), asJava(child.output()).stream().skip(width), child);
      }
      default -> plan;
    };
  }

  private static Project project(
      Seq<? extends NamedExpression> columns,
      Stream<? extends NamedExpression> keys,
      LogicalPlan child) {
    List<NamedExpression> all =
        Stream.<NamedExpression>concat(asJava(columns).stream(), keys).toList();
    return new Project(asScala(all).toSeq(), child);
  }

  private static Alias named(SortOrder key) {
    Seq<String> none = asScala(List.<String>of()).toSeq();
    return new Alias(key.child(), "key", NamedExpression.newExprId(), none, Option.empty(), none);
  }
}
