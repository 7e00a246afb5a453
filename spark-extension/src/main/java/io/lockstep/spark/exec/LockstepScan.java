package io.lockstep.spark.exec;

import io.lockstep.spark.rows.Expressions;
import io.lockstep.spark.scan.BucketPartitions;
import io.lockstep.spark.scan.BucketReader;
import io.lockstep.spark.scan.ScanFiles;
import io.lockstep.spark.shim.FileScans;
import io.lockstep.spark.shim.Scala;
import java.io.Serializable;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.apache.spark.rdd.RDD;
import org.apache.spark.sql.catalyst.expressions.Attribute;
import org.apache.spark.sql.catalyst.expressions.AttributeReference;
import org.apache.spark.sql.catalyst.expressions.BoundReference;
import org.apache.spark.sql.catalyst.expressions.EqualTo;
import org.apache.spark.sql.catalyst.expressions.ExprId;
import org.apache.spark.sql.catalyst.expressions.Expression;
import org.apache.spark.sql.catalyst.expressions.SparkPartitionID;
import org.apache.spark.sql.catalyst.plans.physical.HashPartitioning;
import org.apache.spark.sql.execution.FileSourceScanExec;
import org.apache.spark.sql.execution.SparkPlan;
import org.apache.spark.sql.execution.metric.SQLMetric;
import org.apache.spark.sql.vectorized.ColumnarBatch;
import org.jspecify.annotations.Nullable;
import scala.collection.immutable.Seq;

/**
 * Reads Parquet files, a bucketed table in key order, with the filter and projection that Spark
 * planned above its own scan. That scan is kept, unexecuted, to list and prune the files.
 */
public final class LockstepScan extends LaneNode {
  private static final long serialVersionUID = 1;

  /**
   * Hides Spark's scan from the tree's own traversals. So it must hold no subquery: Spark would not
   * plan that, and could then not serialise the node.
   */
  public record Listing(FileSourceScanExec scan) implements Serializable {}

  private final Seq<Expression> projections;
  private final Seq<Expression> filters;
  private final Seq<Expression> partitionFilters;
  private final Seq<Expression> dataFilters;
  private final Listing listing;
  private transient @Nullable FileSourceScanExec scan;
  private transient @Nullable RDD<ColumnarBatch> rdd;

  /**
   * The projections and filters are bound to the columns of Spark's scan. Its own partition and
   * data filters stand here again, where Spark plans their subqueries.
   */
  public LockstepScan(
      LaneLayout layout,
      Seq<Attribute> output,
      Seq<Expression> projections,
      Seq<Expression> filters,
      Seq<Expression> partitionFilters,
      Seq<Expression> dataFilters,
      Listing listing) {
    super(layout, output);
    this.projections = projections;
    this.filters = filters;
    this.partitionFilters = partitionFilters;
    this.dataFilters = dataFilters;
    this.listing = listing;
  }

  @Override
  protected List<Object> arguments() {
    return List.of(layout, output, projections, filters, partitionFilters, dataFilters, listing);
  }

  /** Does not lock the node, which Spark may hold while it waits for a subquery that prints it. */
  private FileSourceScanExec scan() {
    synchronized (listing) {
      if (scan == null) {
        scan = FileScans.withFilters(listing.scan(), partitionFilters, dataFilters);
      }
      return scan;
    }
  }

  /** Whether each task sorts its buckets, as the table is not stored in the key's order. */
  public boolean sorts() {
    return layout.isBucketed() && !layout.declaredSorted();
  }

  @Override
  public Seq<SparkPlan> children() {
    return Scala.seq(List.of());
  }

  @Override
  protected SparkPlan withInputs(List<SparkPlan> inputs) {
    return this;
  }

  @Override
  public SparkPlan doCanonicalize() {
    FileSourceScanExec canonical = (FileSourceScanExec) scan().canonicalized();
    List<Attribute> numbered = new ArrayList<>();
    for (Attribute attribute : Scala.<Attribute>list(output)) {
      numbered.add(
          (Attribute)
              ((AttributeReference) attribute)
                  .withExprId(ExprId.apply(numbered.size()))
                  .canonicalized());
    }
    return new LockstepScan(
        layout.on(
            layout.bucketKey(), layout.key().stream().map(Expression::canonicalized).toList()),
        Scala.seq(numbered),
        canonical(projections),
        canonical(filters),
        Scala.seq(canonical.partitionFilters()),
        Scala.seq(canonical.dataFilters()),
        new Listing(canonical));
  }

  private static Seq<Expression> canonical(Seq<Expression> bound) {
    return Scala.seq(
        Scala.<Expression>list(bound).stream().map(Expression::canonicalized).toList());
  }

  @Override
  protected Map<String, SQLMetric> createMetrics() {
    Map<String, SQLMetric> metrics = SourceOutput.metrics(sparkContext(), "scan time");
    metrics.putAll(Scala.map(scan().driverMetrics()));
    return metrics;
  }

  @Override
  protected Map<String, String> details() {
    Map<String, String> metadata = Scala.map(scan().metadata());
    Map<String, String> details = new LinkedHashMap<>();
    Scala.optional(scan().tableIdentifier())
        .ifPresent(table -> details.put("Table", table.unquotedString()));
    if (layout.isBucketed()) {
      details.put("Order", order() + (sorts() ? " (sorted while read)" : ""));
      details.put("Tasks", String.valueOf(layout.tasks()));
    }
    for (String label :
        List.of(
            "SelectedBucketsCount",
            "PartitionFilters",
            "PushedFilters",
            "ReadSchema",
            "Location")) {
      if (metadata.containsKey(label)) {
        details.put(label, FileScans.redact(scan(), metadata.get(label)));
      }
    }
    return details;
  }

  @Override
  public synchronized RDD<ColumnarBatch> doExecuteColumnar() {
    if (rdd == null) {
      rdd =
          new ScanRdd(
              sparkContext(),
              layout.isBucketed()
                  ? BucketPartitions.of(scan(), layout.tasks())
                  : BucketPartitions.splits(scan()),
              reader(),
              layout.limits(),
              metricsByName());
      scan().sendDriverMetrics();
    }
    return rdd;
  }

  private BucketReader reader() {
    List<Expression> conjuncts = new ArrayList<>(Scala.list(filters));
    if (layout.isBucketed() && layout.tasks() > scan().relation().bucketSpec().get().numBuckets()) {
      HashPartitioning finer =
          new HashPartitioning(
              Scala.seq(Expressions.substitute(layout.bucketKey(), Scala.list(projections))),
              layout.tasks());
      conjuncts.add(0, new EqualTo(finer.partitionIdExpression(), new SparkPartitionID()));
    }
    List<Expression> key = Expressions.substitute(layout.key(), Scala.list(projections));
    int sortedOrdinal = layout.declaredSorted() ? ((BoundReference) key.get(0)).ordinal() : -1;
    return new BucketReader(
        ScanFiles.of(scan()), conjuncts, Scala.list(projections), key, sortedOrdinal);
  }
}
