package io.lockstep.spark.shim;

import java.util.List;
import java.util.Map;
import org.apache.spark.sql.catalyst.expressions.Ascending$;
import org.apache.spark.sql.catalyst.expressions.AttributeSet;
import org.apache.spark.sql.catalyst.expressions.Expression;
import org.apache.spark.sql.catalyst.expressions.NullsFirst$;
import org.apache.spark.sql.catalyst.expressions.SortOrder;
import org.apache.spark.sql.catalyst.plans.physical.Distribution;
import org.apache.spark.sql.execution.ExplainUtils;
import org.apache.spark.sql.execution.SparkPlan;
import org.apache.spark.sql.execution.metric.SQLMetric;
import org.jspecify.annotations.Nullable;
import scala.Option;

/**
 * What a Scala case class would give a plan node, and the signatures that name Scala's collections.
 * Spark copies a node by calling its public constructor with {@link #arguments}, so expressions and
 * children must be there as Scala sequences.
 */
public abstract class PlanNode extends SparkPlan {
  private static final long serialVersionUID = 1;

  private final NodeMetrics metrics = new NodeMetrics();
  private transient @Nullable List<Object> arguments;

  /** The constructor's leading arguments, which make up the node's identity. */
  protected abstract List<Object> arguments();

  protected abstract SparkPlan withInputs(List<SparkPlan> inputs);

  protected Map<String, SQLMetric> createMetrics() {
    return Map.of();
  }

  /** Labelled lines for explain output. */
  protected Map<String, String> details() {
    return Map.of();
  }

  protected static Distribution clustered(List<Expression> keys, int partitions) {
    return Changes43.clustered(keys, Option.apply(partitions > 0 ? partitions : null));
  }

  protected static SortOrder ascending(List<? extends Expression> equal) {
    return new SortOrder(
        equal.get(0),
        Ascending$.MODULE$,
        NullsFirst$.MODULE$,
        Scala.seq(equal.subList(1, equal.size())));
  }

  protected final Map<String, SQLMetric> metricsByName() {
    return metrics.byName(this::createMetrics);
  }

  @Override
  public final scala.collection.immutable.Map<String, SQLMetric> metrics() {
    return metrics.forSpark(this::createMetrics);
  }

  /** As Scala 2.12 declares it. */
  @SuppressWarnings("MissingOverride")
  public final SparkPlan withNewChildrenInternal(scala.collection.IndexedSeq<SparkPlan> children) {
    return withInputs(Scala.list(children));
  }

  /** As Scala 2.13 declares it. */
  @SuppressWarnings("MissingOverride")
  public final SparkPlan withNewChildrenInternal(
      scala.collection.immutable.IndexedSeq<SparkPlan> children) {
    return withNewChildrenInternal((scala.collection.IndexedSeq<SparkPlan>) children);
  }

  @Override
  public final AttributeSet producedAttributes() {
    return outputSet();
  }

  @Override
  public final String simpleString(int maxFields) {
    StringBuilder line = new StringBuilder(nodeName());
    details()
        .forEach((label, text) ->
            line.append(line.length() == nodeName().length() ? " " : ", ")
                .append(label)
                .append(": ")
                .append(text));
    return line.toString();
  }

  @Override
  public final String verboseStringWithOperatorId() {
    StringBuilder lines = new StringBuilder("\n").append(formattedNodeName()).append('\n');
    lines.append(ExplainUtils.generateFieldString("Output", output())).append('\n');
    details().forEach((label, text) -> lines.append(label).append(": ").append(text).append('\n'));
    return lines.toString();
  }

  private List<Object> product() {
    if (arguments == null) {
      arguments = arguments();
    }
    return arguments;
  }

  @Override
  public final int productArity() {
    return product().size();
  }

  @Override
  public final Object productElement(int index) {
    return product().get(index);
  }

  @Override
  public final boolean canEqual(Object other) {
    return getClass().isInstance(other);
  }

  @Override
  public final boolean equals(@Nullable Object other) {
    return other instanceof PlanNode node && canEqual(node) && product().equals(node.product());
  }

  @Override
  public final int hashCode() {
    return product().hashCode();
  }
}
