package io.lockstep.spark.shuffle;

import io.lockstep.spark.columns.Limits;
import io.lockstep.spark.rows.Expressions;
import io.lockstep.spark.rows.Shape;
import io.lockstep.spark.shim.Changes41;
import io.lockstep.spark.shim.ExchangeNode;
import io.lockstep.spark.shim.NodeMetrics;
import io.lockstep.spark.shim.Rdds;
import io.lockstep.spark.shim.Scala;
import io.lockstep.spark.shim.Shuffles;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.apache.spark.ShuffleDependency;
import org.apache.spark.rdd.RDD;
import org.apache.spark.sql.catalyst.InternalRow;
import org.apache.spark.sql.catalyst.expressions.Expression;
import org.apache.spark.sql.catalyst.plans.logical.Statistics;
import org.apache.spark.sql.catalyst.plans.physical.HashPartitioning;
import org.apache.spark.sql.catalyst.plans.physical.Partitioning;
import org.apache.spark.sql.execution.SQLExecution;
import org.apache.spark.sql.execution.ShufflePartitionSpec;
import org.apache.spark.sql.execution.SparkPlan;
import org.apache.spark.sql.execution.exchange.ShuffleExchangeExec;
import org.apache.spark.sql.execution.exchange.ShuffleOrigin;
import org.apache.spark.sql.execution.metric.SQLMetric;
import org.apache.spark.sql.execution.metric.SQLMetrics;
import org.apache.spark.sql.types.DataType;
import org.jspecify.annotations.Nullable;
import scala.Option;
import scala.Product2;
import scala.collection.immutable.Seq;
import scala.math.BigInt;

/**
 * Spark's exchange, with blocks of columns as the shuffle's records. It is one to Spark in every
 * way: it equals the plain exchange of the same rows, reports the size and count of rows, and gives
 * rows to any operator that adaptive execution puts above it. A Lockstep join takes the columns
 * instead.
 *
 * <p>A row's partition follows from its key alone, so a retried map task gives each reducer the
 * same rows, however they fall into blocks.
 */
public final class BlockExchange extends ExchangeNode {
  private static final long serialVersionUID = 1;
  private static final String ROWS = "numOutputRows";
  private static final String PEAK_MEMORY = "peakMemory";
  private static final String DATA_SIZE = "dataSize";
  private static final String PARTITIONS = "numPartitions";

  private final Limits limits;
  private final NodeMetrics metrics = new NodeMetrics();

  private transient @Nullable RDD<InternalRow> input;
  private transient @Nullable ShuffleDependency<Object, InternalRow, InternalRow> dependency;

  /** Spark copies a node by calling this constructor. The partitioning must be by hash. */
  public BlockExchange(
      Partitioning partitioning,
      SparkPlan child,
      ShuffleOrigin origin,
      Option<Object> advisoryPartitionSize,
      Limits limits) {
    super(partitioning, child, origin, advisoryPartitionSize);
    this.limits = limits;
  }

  /** The one that Spark 4.3 calls. An exchange in blocks is never pipelined. */
  public BlockExchange(
      Partitioning partitioning,
      SparkPlan child,
      ShuffleOrigin origin,
      Option<Object> advisoryPartitionSize,
      boolean pipelined,
      Limits limits) {
    this(partitioning, child, origin, advisoryPartitionSize, limits);
  }

  /** The exchange in blocks, if it is a plain one by hash. */
  public static SparkPlan replace(SparkPlan plan, Limits limits) {
    if (!isPlain(plan) || !(plan.outputPartitioning() instanceof HashPartitioning)) {
      return plan;
    }
    ShuffleExchangeExec plain = (ShuffleExchangeExec) plan;
    SparkPlan blocks =
        new BlockExchange(
            plain.outputPartitioning(),
            plain.child(),
            plain.shuffleOrigin(),
            plain.advisoryPartitionSize(),
            limits);
    blocks.copyTagsFrom(plan);
    return blocks;
  }

  public Limits limits() {
    return limits;
  }

  @Override
  public Seq<Object> otherCopyArgs() {
    return Scala.seq(List.of(limits));
  }

  @Override
  public ShuffleExchangeExec withNewChildInternal(SparkPlan child) {
    return new BlockExchange(
        outputPartitioning(), child, shuffleOrigin(), advisoryPartitionSize(), limits);
  }

  @Override
  public String simpleString(int maxFields) {
    return super.simpleString(maxFields) + ", in columnar blocks";
  }

  @Override
  public scala.collection.immutable.Map<String, SQLMetric> metrics() {
    return metrics.forSpark(this::createMetrics);
  }

  private Map<String, SQLMetric> createMetrics() {
    Map<String, SQLMetric> all = new HashMap<>(Scala.map(super.metrics()));
    all.put(ROWS, SQLMetrics.createMetric(sparkContext(), "number of output rows"));
    all.put(PEAK_MEMORY, SQLMetrics.createSizeMetric(sparkContext(), "peak memory", -1));
    return all;
  }

  @Override
  public Statistics runtimeStatistics() {
    Statistics ofBlocks = super.runtimeStatistics();
    return new Statistics(
        ofBlocks.sizeInBytes(),
        Option.apply(BigInt.apply(longMetric(ROWS).value())),
        ofBlocks.attributeStats(),
        ofBlocks.isRuntime());
  }

  /** Batches, if the child gives them. Spark only counts its partitions. */
  @Override
  @SuppressWarnings("unchecked")
  public synchronized RDD<InternalRow> inputRDD() {
    if (input == null) {
      input = (RDD<InternalRow>) Shape.execute(child());
    }
    return input;
  }

  @Override
  public synchronized ShuffleDependency<Object, InternalRow, InternalRow> shuffleDependency() {
    if (dependency == null) {
      HashPartitioning hash = (HashPartitioning) outputPartitioning();
      List<Expression> key =
          Expressions.bind(
              Scala.<Expression>list(hash.expressions()), Scala.list(child().output()));
      BlockRecords.Writer writer =
          new BlockRecords.Writer(
              Shape.of(child()),
              key,
              hash.numPartitions(),
              limits,
              Changes41.checksumsRows(conf()),
              longMetric(ROWS),
              longMetric(DATA_SIZE),
              longMetric(PEAK_MEMORY));
      dependency =
          Shuffles.dependency(
              Rdds.map(inputRDD(), Product2.class, writer),
              hash.numPartitions(),
              metrics(),
              conf());
      longMetric(PARTITIONS).set(hash.numPartitions());
      SQLMetrics.postDriverMetricUpdates(
          sparkContext(),
          sparkContext().getLocalProperty(SQLExecution.EXECUTION_ID_KEY()),
          Scala.seq(List.of(longMetric(PARTITIONS))));
    }
    return dependency;
  }

  @Override
  public RDD<InternalRow> getShuffleRDD(ShufflePartitionSpec[] partitions) {
    return decoded(super.getShuffleRDD(partitions), Shape.of(this).types(), limits);
  }

  @Override
  public RDD<InternalRow> doExecute() {
    return decoded(super.doExecute(), Shape.of(this).types(), limits);
  }

  private static RDD<InternalRow> decoded(
      RDD<InternalRow> blocks, List<DataType> types, Limits limits) {
    return Rdds.map(
        blocks, InternalRow.class, (task, partition, items) -> new BlockRows(items, types, limits));
  }
}
