package io.lockstep.spark.shim;

import java.lang.reflect.InvocationHandler;
import java.lang.reflect.InvocationTargetException;
import java.lang.reflect.Method;
import java.lang.reflect.Proxy;
import org.apache.commons.lang3.ClassUtils;
import org.apache.spark.sql.catalyst.analysis.AnalysisContext;
import org.apache.spark.sql.catalyst.analysis.UnresolvedRelation;
import org.apache.spark.sql.catalyst.expressions.SubqueryExpression;
import org.apache.spark.sql.catalyst.parser.ParserInterface;
import org.apache.spark.sql.catalyst.plans.logical.LogicalPlan;
import org.apache.spark.sql.catalyst.plans.logical.SubqueryAlias;
import org.apache.spark.sql.catalyst.plans.logical.UnresolvedWith;
import org.apache.spark.sql.catalyst.rules.Rule;
import org.apache.spark.sql.util.CaseInsensitiveStringMap;
import scala.Tuple2;
import scala.collection.Seq;

/** Runs a rule on what a parser gives, since Spark 3.5 has no hook before it resolves names. */
record RewritingParser(ParserInterface parser, Rule<LogicalPlan> rule)
    implements InvocationHandler {
  /** Other extensions' parsers have further interfaces, which their users test for. */
  static ParserInterface around(ParserInterface parser, Rule<LogicalPlan> rule) {
    Class<?>[] interfaces = ClassUtils.getAllInterfaces(parser.getClass()).toArray(Class<?>[]::new);
    return (ParserInterface)
        Proxy.newProxyInstance(
            parser.getClass().getClassLoader(), interfaces, new RewritingParser(parser, rule));
  }

  @Override
  @SuppressWarnings("unchecked")
  public Object invoke(Object proxy, Method method, Object[] arguments) throws Throwable {
    Object parsed;
    try {
      parsed = method.invoke(parser, arguments);
    } catch (InvocationTargetException e) {
      throw e.getTargetException();
    }
    if (method.getName().equals("parseMultipartIdentifier") && ((Seq<String>) parsed).size() <= 3) {
      // All that spark.table(name) parses. The rule cannot replace it, but still notes the name.
      statement(
          new UnresolvedRelation((Seq<String>) parsed, CaseInsensitiveStringMap.empty(), false));
    }
    return parsed instanceof LogicalPlan plan ? statement(plan) : parsed;
  }

  private LogicalPlan statement(LogicalPlan plan) {
    return AnalysisContext.withNewAnalysisContext(() -> rewrite(plan));
  }

  /** The analyzer would come to subqueries and common table expressions later. */
  private LogicalPlan rewrite(LogicalPlan plan) {
    return rule.apply(plan.resolveOperatorsUp(Scala.everywhere(this::rewriteInnerPlans)));
  }

  private LogicalPlan rewriteInnerPlans(LogicalPlan node) {
    if (node instanceof UnresolvedWith with) {
      return new UnresolvedWith(
          with.child(),
          Scala.seq(
              Scala.<Tuple2<String, SubqueryAlias>>list(with.cteRelations()).stream()
                  .map(named -> new Tuple2<>(named._1(), (SubqueryAlias) rewrite(named._2())))
                  .toList()));
    }
    return (LogicalPlan)
        node.transformExpressions(
            Scala.everywhere(part ->
                part instanceof SubqueryExpression query
                    ? query.withNewPlan(rewrite(query.plan()))
                    : part));
  }
}
