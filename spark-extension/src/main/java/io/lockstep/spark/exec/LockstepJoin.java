package io.lockstep.spark.exec;

import io.lockstep.spark.columns.Columns;
import io.lockstep.spark.columns.Limits;
import io.lockstep.spark.join.Chain;
import io.lockstep.spark.rows.Expressions;
import io.lockstep.spark.rows.Shape;
import io.lockstep.spark.rows.UnsafeRows;
import io.lockstep.spark.shim.PlanNode;
import io.lockstep.spark.shim.Rdds;
import io.lockstep.spark.shim.Scala;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.apache.spark.rdd.RDD;
import org.apache.spark.sql.catalyst.InternalRow;
import org.apache.spark.sql.catalyst.expressions.Attribute;
import org.apache.spark.sql.catalyst.expressions.AttributeSet;
import org.apache.spark.sql.catalyst.expressions.Expression;
import org.apache.spark.sql.catalyst.expressions.SortOrder;
import org.apache.spark.sql.catalyst.plans.physical.Distribution;
import org.apache.spark.sql.catalyst.plans.physical.Partitioning;
import org.apache.spark.sql.catalyst.plans.physical.UnspecifiedDistribution$;
import org.apache.spark.sql.execution.SparkPlan;
import org.apache.spark.sql.execution.metric.SQLMetric;
import org.apache.spark.sql.execution.metric.SQLMetrics;
import org.apache.spark.sql.types.DataType;
import org.apache.spark.sql.vectorized.ColumnarBatch;
import org.jspecify.annotations.Nullable;
import scala.Option;
import scala.collection.immutable.Seq;

/** A chain of equi-joins on one key, over K children that are partitioned alike. */
public abstract sealed class LockstepJoin extends PlanNode
    permits LockstepMergeJoin, LockstepHashJoin {
  private static final long serialVersionUID = 1;

  final Chain chain;
  final JoinLayout layout;
  private final Seq<Attribute> output;
  final Seq<Expression> pool;
  private final Seq<SparkPlan> children;
  private final JoinText text;
  private transient volatile @Nullable Partitioning partitioning;

  /** The chain and the layout name their expressions by index in the pool. */
  LockstepJoin(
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

  List<Expression> childKey(int child) {
    return layout.childKeys().get(child).stream().map(pool::apply).toList();
  }

  @Override
  public Seq<Distribution> requiredChildDistribution() {
    return Scala.seq(
        IntStream.range(0, children.size())
            .mapToObj(this::childKey)
            .map(key ->
                layout.inherited() != null
                    ? UnspecifiedDistribution$.MODULE$
                    : clustered(
                        layout.hashedParts().stream().map(key::get).toList(), layout.tasks()))
            .toList());
  }

  /** For each hashed part of the key, the output columns that equal it. */
  public List<List<Expression>> hashedOutput() {
    return layout.hashedParts().stream()
        .map(part -> layout.outputKeys().get(part).stream().<Expression>map(output::apply).toList())
        .toList();
  }

  /**
   * Whether there are columns, and each is the first part of the key in some lane or the output.
   */
  public boolean leadsKey(AttributeSet columns) {
    List<Expression> firsts =
        Stream.concat(
                IntStream.range(0, children.size()).mapToObj(child -> childKey(child).get(0)),
                layout.outputKeys().get(0).stream().map(output::apply))
            .toList();
    return columns.nonEmpty()
        && columns.forall(column -> firsts.stream().anyMatch(column::semanticEquals));
  }

  public Limits limits() {
    return layout.limits();
  }

  /** Whether a child's rows come in the order of its key. */
  public boolean isSorted(int child) {
    return SortOrder.orderingSatisfies(
        children.apply(child).outputOrdering(),
        Scala.<SortOrder>seq(
            childKey(child).stream().map(part -> ascending(List.of(part))).toList()));
  }

  /** The same join as a merge, which gives its rows in key order. */
  public LockstepMergeJoin asMerge() {
    LockstepMergeJoin merge = new LockstepMergeJoin(chain, layout, output, pool, children, text);
    merge.copyTagsFrom(this);
    return merge;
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
  protected Map<String, SQLMetric> createMetrics() {
    Map<String, SQLMetric> metrics = NodeOutput.commonMetrics(sparkContext());
    metrics.put(JoinRdd.LONGEST_RUN, SQLMetrics.createAverageMetric(sparkContext(), "longest run"));
    for (int child = 0; child < children.size(); child++) {
      metrics.put(
          JoinRdd.laneRows(child),
          SQLMetrics.createMetric(
              sparkContext(),
              "rows read from lane %d, %s"
                  .formatted(child + 1, asLabel(text.lanes().get(child).name()))));
    }
    return metrics;
  }

  /** The UI takes a metric's name for HTML. */
  private static String asLabel(String tables) {
    return tables.replaceAll("[<>&]", "_");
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

  /**
   * Naming the classes lets generated code call them directly. Raw, since its sequence differs
   * between Scala versions.
   */
  @Override
  @SuppressWarnings({"rawtypes", "unchecked"})
  public Option vectorTypes() {
    return Option.apply(
        Scala.seq(
            types(this).stream().map(type -> Columns.create(type).getClass().getName()).toList()));
  }

  @Override
  public RDD<InternalRow> doExecute() {
    List<DataType> types = types(this);
    return Rdds.map(
        doExecuteColumnar(),
        InternalRow.class,
        (task, partition, batches) -> new UnsafeRows(batches, types));
  }

  @Override
  public RDD<ColumnarBatch> doExecuteColumnar() {
    List<RDD<?>> rdds = new ArrayList<>();
    List<JoinRdd.Child> shapes = new ArrayList<>();
    for (int i = 0; i < children.size(); i++) {
      rdds.add(Shape.execute(children.apply(i)));
      shapes.add(new JoinRdd.Child(Shape.of(children.apply(i)), isSorted(i)));
    }
    List<Expression> bound = new ArrayList<>(Scala.list(pool));
    bindToChildren(chain, bound);
    return new JoinRdd(
        sparkContext(),
        rdds,
        shapes,
        chain,
        this instanceof LockstepMergeJoin,
        bound,
        layout.limits(),
        metricsByName());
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
