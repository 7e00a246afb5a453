package io.lockstep.spark.exec;

import io.lockstep.spark.columns.Columns;
import io.lockstep.spark.rows.Expressions;
import io.lockstep.spark.shim.PlanNode;
import io.lockstep.spark.shim.Scala;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import org.apache.spark.rdd.RDD;
import org.apache.spark.sql.catalyst.InternalRow;
import org.apache.spark.sql.catalyst.expressions.Attribute;
import org.apache.spark.sql.catalyst.expressions.Expression;
import org.apache.spark.sql.catalyst.expressions.SortOrder;
import org.apache.spark.sql.catalyst.plans.physical.Distribution;
import org.apache.spark.sql.catalyst.plans.physical.Partitioning;
import org.apache.spark.sql.execution.SparkPlan;
import org.apache.spark.sql.execution.metric.SQLMetric;
import org.apache.spark.sql.execution.metric.SQLMetrics;
import org.apache.spark.sql.types.DataType;
import org.apache.spark.sql.vectorized.ColumnarBatch;
import org.jspecify.annotations.Nullable;
import scala.Option;
import scala.collection.immutable.Seq;

/** A chain of equi-joins on one key, as one merge over K sorted children. */
public final class LockstepMergeJoin extends PlanNode {
  private static final long serialVersionUID = 1;

  private final Chain chain;
  private final JoinLayout layout;
  private final Seq<Attribute> output;
  private final Seq<Expression> pool;
  private final Seq<SparkPlan> children;
  private final JoinText text;
  private transient volatile @Nullable Partitioning partitioning;

  /** The chain and the layout name their expressions by index in the pool. */
  public LockstepMergeJoin(
      Chain chain,
      JoinLayout layout,
      Seq<Attribute> output,
      Seq<Expression> pool,
      Seq<SparkPlan> children,
      JoinText text) {
    this.chain = chain;
    this.layout = layout;
    this.output = output;
    this.pool = pool;
    this.children = children;
    this.text = text;
  }

  @Override
  protected List<Object> arguments() {
    return List.of(chain, layout, output, pool, children);
  }

  @Override
  public Seq<Object> otherCopyArgs() {
    return Scala.seq(List.of(text));
  }

  public JoinText text() {
    return text;
  }

  @Override
  public Seq<Attribute> output() {
    return output;
  }

  @Override
  public Seq<SparkPlan> children() {
    return children;
  }

  @Override
  protected SparkPlan withInputs(List<SparkPlan> inputs) {
    return new LockstepMergeJoin(chain, layout, output, pool, Scala.seq(inputs), text);
  }

  List<Expression> childKey(int child) {
    return layout.childKeys().get(child).stream().map(pool::apply).toList();
  }

  @Override
  public Seq<Distribution> requiredChildDistribution() {
    return Scala.seq(
        IntStream.range(0, children.size())
            .mapToObj(this::childKey)
            .map(
                key ->
                    clustered(layout.hashedParts().stream().map(key::get).toList(), layout.tasks()))
            .toList());
  }

  @Override
  public Seq<Seq<SortOrder>> requiredChildOrdering() {
    return Scala.seq(
        IntStream.range(0, children.size())
            .mapToObj(this::childKey)
            .map(
                key ->
                    Scala.<SortOrder>seq(
                        key.stream().map(part -> ascending(List.of(part))).toList()))
            .toList());
  }

  @Override
  public Partitioning outputPartitioning() {
    Partitioning known = partitioning;
    if (known == null) {
      known = new OutputLayout(this, layout).partitioning();
      partitioning = known;
    }
    return known;
  }

  @Override
  public Seq<SortOrder> outputOrdering() {
    return Scala.seq(
        new OutputLayout(this, layout).order().stream().map(PlanNode::ascending).toList());
  }

  @Override
  protected Map<String, SQLMetric> createMetrics() {
    Map<String, SQLMetric> metrics = new HashMap<>(NodeOutput.commonMetrics(sparkContext()));
    metrics.put(JoinRdd.LONGEST_RUN, SQLMetrics.createAverageMetric(sparkContext(), "longest run"));
    for (int child = 0; child < children.size(); child++) {
      metrics.put(
          JoinRdd.laneRows(child),
          SQLMetrics.createMetric(sparkContext(), "rows read from lane " + (child + 1)));
    }
    return metrics;
  }

  @Override
  protected Map<String, String> details() {
    Map<String, String> details = new LinkedHashMap<>();
    details.put("Key", text.key());
    details.put("Lanes", String.valueOf(children.size()));
    details.put("Steps", text.steps().toString());
    return details;
  }

  /** False for the few nested types that Spark can take only from rows. */
  @Override
  public boolean supportsColumnar() {
    return types(this).stream().allMatch(Columns::isSafeInVector);
  }

  /** Naming the classes lets generated code call them directly. */
  @Override
  public Option<Seq<String>> vectorTypes() {
    return Option.apply(
        Scala.seq(
            types(this).stream().map(type -> Columns.create(type).getClass().getName()).toList()));
  }

  @Override
  public RDD<InternalRow> doExecute() {
    return UnsafeRows.of(doExecuteColumnar(), types(this));
  }

  @Override
  public RDD<ColumnarBatch> doExecuteColumnar() {
    List<RDD<?>> rdds = new ArrayList<>();
    List<JoinRdd.Shape> shapes = new ArrayList<>();
    for (SparkPlan child : Scala.<SparkPlan>list(children)) {
      rdds.add(child.supportsColumnar() ? child.executeColumnar() : child.execute());
      shapes.add(new JoinRdd.Shape(child.supportsColumnar(), types(child)));
    }
    List<Expression> bound = new ArrayList<>(Scala.list(pool));
    bindToChildren(chain, bound);
    return new JoinRdd(
        sparkContext(), rdds, shapes, chain, bound, layout.limits(), metricsByName());
  }

  private void bindToChildren(Chain part, List<Expression> expressions) {
    for (Chain.Step step : part.steps()) {
      if (step instanceof Chain.Join join && join.input() instanceof Chain.Nested nested) {
        bindToChildren(nested.chain(), expressions);
      } else if (step instanceof Chain.Join join && join.input() instanceof Chain.Child child) {
        List<Expression> bound =
            Expressions.bind(
                child.columns().stream().map(pool::apply).toList(),
                Scala.list(children.apply(child.index()).output()));
        for (int column = 0; column < bound.size(); column++) {
          expressions.set(child.columns().get(column), bound.get(column));
        }
      }
    }
  }

  private static List<DataType> types(SparkPlan plan) {
    return Expressions.types(Scala.<Attribute>list(plan.output()));
  }
}
