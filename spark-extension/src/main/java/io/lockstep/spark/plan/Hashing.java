package io.lockstep.spark.plan;

import io.lockstep.spark.shim.Scala;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.function.Function;
import java.util.stream.IntStream;
import org.apache.spark.sql.catalyst.expressions.Alias;
import org.apache.spark.sql.catalyst.expressions.Attribute;
import org.apache.spark.sql.catalyst.expressions.Expression;
import org.apache.spark.sql.catalyst.expressions.NamedExpression;
import org.apache.spark.sql.catalyst.plans.logical.Aggregate;
import org.apache.spark.sql.catalyst.plans.logical.Filter;
import org.apache.spark.sql.catalyst.plans.logical.Generate;
import org.apache.spark.sql.catalyst.plans.logical.Join;
import org.apache.spark.sql.catalyst.plans.logical.LocalLimit;
import org.apache.spark.sql.catalyst.plans.logical.LogicalPlan;
import org.apache.spark.sql.catalyst.plans.logical.Project;
import org.apache.spark.sql.catalyst.plans.logical.RepartitionByExpression;
import org.apache.spark.sql.catalyst.plans.logical.Sort;
import org.apache.spark.sql.catalyst.plans.logical.Window;
import org.apache.spark.sql.catalyst.plans.physical.HashPartitioning;
import org.apache.spark.sql.execution.adaptive.LogicalQueryStage;
import org.apache.spark.sql.execution.columnar.InMemoryRelation;
import org.apache.spark.sql.execution.datasources.HadoopFsRelation;
import org.apache.spark.sql.execution.datasources.LogicalRelation;
import org.apache.spark.sql.internal.SQLConf;

/**
 * How a plan's rows will probably be partitioned once Spark has added its shuffles. It only guides
 * the choice of a layout: Spark shuffles any lane for which it turns out to be wrong.
 *
 * @param columns for each hashed column, the expressions that equal it
 * @param count the number of partitions, or 0 if it comes from a shuffle and is Spark's to choose
 */
record Hashing(List<List<Expression>> columns, int count) {
  static Optional<Hashing> estimate(LogicalPlan plan) {
    if (plan instanceof LogicalQueryStage stage) {
      return estimate(stage.logicalPlan());
    } else if (plan instanceof Filter
        || plan instanceof Generate
        || plan instanceof LocalLimit
        || (plan instanceof Sort sort && !sort.global())) {
      return estimate(plan.children().head());
    } else if (plan instanceof Project project) {
      return estimate(project.child())
          .map(hashing -> hashing.withAliases(Scala.list(project.projectList())));
    } else if (plan instanceof Aggregate aggregate) {
      return clustered(aggregate.child(), Scala.list(aggregate.groupingExpressions()))
          .map(hashing -> hashing.withAliases(Scala.list(aggregate.aggregateExpressions())));
    } else if (plan instanceof Window window) {
      return clustered(window.child(), Scala.list(window.partitionSpec()));
    } else if (plan instanceof RepartitionByExpression repartition) {
      return on(Scala.list(repartition.partitionExpressions()), 0);
    } else if (plan instanceof Join join) {
      return ofSparkJoin(join);
    } else if (plan instanceof InMemoryRelation cached
        && cached.cachedPlan().outputPartitioning() instanceof HashPartitioning hash) {
      return named(
          Scala.<Expression>list(hash.expressions()),
          column -> cached.cachedPlan().output().indexWhere(column::semanticEquals),
          cached,
          hash.numPartitions());
    } else if (plan instanceof LogicalRelation relation
        && relation.relation() instanceof HadoopFsRelation files
        && SQLConf.get().bucketingEnabled()) {
      return Scala.optional(files.bucketSpec())
          .flatMap(spec ->
              named(
                  Scala.<String>list(spec.bucketColumnNames()),
                  name -> plan.output().indexWhere(column -> column.name().equals(name)),
                  plan,
                  spec.numBuckets()));
    }
    return Optional.empty();
  }

  /** The part of the key that each hashed column is, if all are parts of it. */
  Optional<List<Integer>> partsOf(List<? extends Expression> key) {
    List<Integer> parts = new ArrayList<>();
    for (List<Expression> equal : columns) {
      IntStream.range(0, key.size())
          .filter(part -> equal.stream().anyMatch(key.get(part)::semanticEquals))
          .findFirst()
          .ifPresent(parts::add);
    }
    return parts.size() == columns.size() ? Optional.of(parts) : Optional.empty();
  }

  private static <T> Optional<Hashing> named(
      List<T> names, Function<T, Integer> ordinal, LogicalPlan plan, int count) {
    List<Integer> ordinals = names.stream().map(ordinal).toList();
    return ordinals.contains(-1)
        ? Optional.empty()
        : on(ordinals.stream().<Attribute>map(plan.output()::apply).toList(), count);
  }

  private static Optional<Hashing> on(List<? extends Expression> key, int count) {
    return key.isEmpty()
        ? Optional.empty()
        : Optional.of(new Hashing(key.stream().map(List::<Expression>of).toList(), count));
  }

  private static Optional<Hashing> clustered(LogicalPlan child, List<Expression> key) {
    return estimate(child).filter(hashing -> hashing.partsOf(key).isPresent()).or(() -> on(key, 0));
  }

  /** Most joins that Spark keeps are broadcasts, which leave the larger side as it was. */
  private static Optional<Hashing> ofSparkJoin(Join join) {
    boolean leftIsLarger =
        join.left().stats().sizeInBytes().compare(join.right().stats().sizeInBytes()) >= 0;
    LogicalPlan small = leftIsLarger ? join.right() : join.left();
    return small.stats().sizeInBytes().doubleValue() <= SQLConf.get().autoBroadcastJoinThreshold()
        ? estimate(leftIsLarger ? join.left() : join.right())
        : Optional.empty();
  }

  private Hashing withAliases(List<NamedExpression> projections) {
    List<List<Expression>> renamed = new ArrayList<>();
    for (List<Expression> equal : columns) {
      List<Expression> more = new ArrayList<>(equal);
      for (NamedExpression projection : projections) {
        if (projection instanceof Alias alias
            && equal.stream().anyMatch(alias.child()::semanticEquals)) {
          more.add(alias.toAttribute());
        }
      }
      renamed.add(more);
    }
    return new Hashing(renamed, count);
  }
}
