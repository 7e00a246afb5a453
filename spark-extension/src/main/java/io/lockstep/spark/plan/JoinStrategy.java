package io.lockstep.spark.plan;

import io.lockstep.spark.settings.Setting;
import io.lockstep.spark.shim.Scala;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.apache.spark.sql.catalyst.expressions.Attribute;
import org.apache.spark.sql.catalyst.expressions.ExprId;
import org.apache.spark.sql.catalyst.expressions.Expression;
import org.apache.spark.sql.catalyst.expressions.NamedExpression;
import org.apache.spark.sql.catalyst.plans.logical.Join;
import org.apache.spark.sql.catalyst.plans.logical.LogicalPlan;
import org.apache.spark.sql.catalyst.plans.logical.Project;
import org.apache.spark.sql.execution.ProjectExec;
import org.apache.spark.sql.execution.SparkPlan;
import org.apache.spark.sql.execution.SparkPlanner;
import org.apache.spark.sql.execution.SparkStrategy;
import scala.collection.immutable.Seq;

/** Plans each chain of equi-joins on one key as one Lockstep join. */
public final class JoinStrategy extends SparkStrategy {
  private final SparkPlanner planner;
  private final int cores;

  public JoinStrategy(SparkPlanner planner, int cores) {
    this.planner = planner;
    this.cores = cores;
  }

  @Override
  public Seq<SparkPlan> apply(LogicalPlan plan) {
    boolean applies = endsInJoin(plan) && Setting.ENABLED.get(planner.conf());
    return Scala.seq(applies ? fuse(plan).stream().toList() : List.of());
  }

  private static boolean endsInJoin(LogicalPlan plan) {
    return Tables.belowFiltersAndProjections(plan) instanceof Join;
  }

  private Optional<SparkPlan> fuse(LogicalPlan plan) {
    Aligner aligner = new Aligner(planner.conf(), cores);
    ChainFinder finder = new ChainFinder(new SparkChoice(planner, aligner));
    NodeBuilder builder = new NodeBuilder(planner, aligner);
    if (plan instanceof Project project) {
      return Optional.ofNullable(finder.find(project.child()))
          .map(chain -> project(Scala.list(project.projectList()), chain, builder));
    }
    return Optional.ofNullable(finder.find(plan))
        .map(chain -> builder.build(chain, Scala.list(plan.output())).node());
  }

  /**
   * The node picks and renames the columns of a projection on top. Any that are computed stay with
   * Spark, which compiles them into the next operator and evaluates only what that asks for.
   */
  private static SparkPlan project(
      List<NamedExpression> columns, DraftChain chain, NodeBuilder builder) {
    List<NamedExpression> free = new ArrayList<>();
    List<NamedExpression> above = new ArrayList<>();
    Map<ExprId, Attribute> needed = new LinkedHashMap<>();
    for (NamedExpression column : columns) {
      boolean isFree = chain.isFree(column);
      if (isFree) {
        free.add(column);
      }
      above.add(isFree ? column.toAttribute() : column);
      Scala.<Attribute>list(((Expression) above.get(above.size() - 1)).references().toSeq())
          .forEach(input -> needed.put(input.exprId(), input));
    }
    chain.project(free);
    if (free.size() == columns.size()) {
      return builder
          .build(chain, columns.stream().map(NamedExpression::toAttribute).toList())
          .node();
    }
    return new ProjectExec(
        Scala.seq(above), builder.build(chain, List.copyOf(needed.values())).node());
  }
}
