package io.lockstep.spark.shim;

import java.util.List;
import java.util.Map;
import java.util.function.Function;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.SparkSession;
import org.apache.spark.sql.catalyst.expressions.Attribute;
import org.apache.spark.sql.catalyst.expressions.AttributeSet;
import org.apache.spark.sql.catalyst.plans.logical.LogicalPlan;
import org.apache.spark.sql.catalyst.plans.logical.Statistics;
import org.apache.spark.sql.catalyst.trees.TreePattern;
import org.apache.spark.sql.execution.command.RunnableCommand;
import org.apache.spark.sql.execution.metric.SQLMetric;
import scala.Enumeration;
import scala.collection.immutable.Seq;

/** A statement on a table, which Spark runs once on the driver, and never while it explains it. */
public final class TableCommand extends LogicalPlan implements RunnableCommand {
  private final String description;
  private final List<Attribute> output;
  private final List<LogicalPlan> queries;
  private final Function<SparkSession, List<Row>> action;

  /** Takes the queries that the action will run only to show them in the plan. */
  public TableCommand(
      String description,
      List<? extends Attribute> output,
      List<LogicalPlan> queries,
      Function<SparkSession, List<Row>> action) {
    this.description = description;
    this.output = List.copyOf(output);
    this.queries = queries;
    this.action = action;
  }

  @Override
  public Seq<Row> run(SparkSession spark) {
    return Scala.seq(action.apply(spark));
  }

  @Override
  public String nodeName() {
    return "LockstepCommand";
  }

  @Override
  public Seq<Attribute> output() {
    return Scala.seq(output);
  }

  @Override
  public AttributeSet producedAttributes() {
    return outputSet();
  }

  @Override
  public Statistics stats() {
    return Statistics.DUMMY();
  }

  @Override
  public scala.collection.immutable.Map<String, SQLMetric> metrics() {
    return Scala.map(Map.<String, SQLMetric>of());
  }

  @Override
  public Seq<LogicalPlan> children() {
    return Scala.seq(List.of());
  }

  /** Raw, because its two inherited signatures disagree in Java. */
  @Override
  @SuppressWarnings({"rawtypes", "unchecked"})
  public Seq innerChildren() {
    return Scala.seq(queries);
  }

  /** As Scala 2.12 declares it. */
  @SuppressWarnings("MissingOverride")
  public LogicalPlan withNewChildrenInternal(scala.collection.IndexedSeq<LogicalPlan> none) {
    return this;
  }

  /** As Scala 2.13 declares it. */
  @SuppressWarnings("MissingOverride")
  public LogicalPlan withNewChildrenInternal(
      scala.collection.immutable.IndexedSeq<LogicalPlan> none) {
    return withNewChildrenInternal((scala.collection.IndexedSeq<LogicalPlan>) none);
  }

  @Override
  public LogicalPlan clone() {
    return new TableCommand(description, output, queries, action);
  }

  @Override
  public Seq<Enumeration.Value> nodePatterns() {
    return Scala.seq(List.of(TreePattern.COMMAND()));
  }

  /** Scala's initialiser of the trait would call this; {@link #nodePatterns} needs no field. */
  @SuppressWarnings("MissingOverride")
  public void org$apache$spark$sql$catalyst$plans$logical$Command$_setter_$nodePatterns_$eq(
      Seq<Enumeration.Value> patterns) {}

  /** The same, as Scala 2.12 declares it. */
  @SuppressWarnings("MissingOverride")
  public void org$apache$spark$sql$catalyst$plans$logical$Command$_setter_$nodePatterns_$eq(
      scala.collection.Seq<Enumeration.Value> patterns) {}

  @Override
  public Seq<Object> otherCopyArgs() {
    return Scala.seq(List.of(output, queries, action));
  }

  @Override
  public int productArity() {
    return 1;
  }

  @Override
  public Object productElement(int index) {
    return description;
  }

  @Override
  public boolean canEqual(Object other) {
    return other instanceof TableCommand;
  }
}
