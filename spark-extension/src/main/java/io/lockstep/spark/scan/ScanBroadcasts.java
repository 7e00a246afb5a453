package io.lockstep.spark.scan;

import io.lockstep.spark.shim.Scala;
import java.lang.ref.WeakReference;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.apache.spark.SparkContext;
import org.apache.spark.api.java.JavaSparkContext;
import org.apache.spark.broadcast.Broadcast;
import org.apache.spark.sql.catalyst.InternalRow;
import org.apache.spark.sql.execution.FileSourceScanExec;
import org.apache.spark.sql.execution.datasources.FileFormat;
import org.apache.spark.sql.execution.datasources.HadoopFsRelation;
import org.apache.spark.sql.execution.datasources.PartitionedFile;
import org.apache.spark.sql.internal.SQLConf;
import org.apache.spark.util.SerializableConfiguration;
import org.jspecify.annotations.Nullable;
import scala.Function1;
import scala.collection.Iterator;

/**
 * What a scan needs that takes a broadcast to make: Hadoop's settings, and Spark's reader in case
 * it meets a file that Lockstep does not decode. A chain has a scan for each lane, so scans that
 * follow each other under equal settings share these. Neither knows any file.
 */
final class ScanBroadcasts {
  private static final int MOST_READERS = 256;

  private static volatile @Nullable ScanBroadcasts last;

  private final WeakReference<SparkContext> context;
  private final List<Object> settings;
  private final Broadcast<SerializableConfiguration> hadoop;

  /** The least recently used comes first. */
  private final Map<List<Object>, Function1<PartitionedFile, Iterator<InternalRow>>> readers =
      new LinkedHashMap<>(MOST_READERS, 1, true);

  private ScanBroadcasts(SparkContext context, List<Object> settings, FlatConfiguration hadoop) {
    this.context = new WeakReference<>(context);
    this.settings = settings;
    // A copy, as a local executor uses the very object.
    this.hadoop =
        JavaSparkContext.fromSparkContext(context)
            .broadcast(new SerializableConfiguration(new FlatConfiguration(hadoop)));
  }

  static ScanBroadcasts of(HadoopFsRelation relation) {
    SparkContext context = relation.sparkSession().sparkContext();
    SQLConf conf = relation.sparkSession().sessionState().conf();
    FlatConfiguration hadoop =
        new FlatConfiguration(
            relation.sparkSession().sessionState().newHadoopConfWithOptions(relation.options()));
    // The time zone's default is the JVM's, which can change.
    List<Object> settings =
        List.of(hadoop.values(), conf.getAllConfs(), conf.sessionLocalTimeZone());
    ScanBroadcasts shared = last;
    if (shared == null || !shared.context.refersTo(context) || !shared.settings.equals(settings)) {
      shared = new ScanBroadcasts(context, settings, hadoop);
      last = shared;
    }
    return shared;
  }

  Broadcast<SerializableConfiguration> hadoop() {
    return hadoop;
  }

  synchronized Function1<PartitionedFile, Iterator<InternalRow>> sparkReader(
      FileSourceScanExec scan, boolean givesBatches) {
    HadoopFsRelation relation = scan.relation();
    Map<String, String> options = new HashMap<>(Scala.map(relation.options()));
    options.remove("path");
    options.put(FileFormat.OPTION_RETURNING_BATCH(), String.valueOf(givesBatches));
    List<Object> arguments =
        List.of(
            relation.dataSchema(),
            relation.partitionSchema(),
            scan.requiredSchema(),
            scan.pushedDownFilters(),
            // Filters on 0.0 and on -0.0 are equal, but Parquet tells them apart.
            scan.pushedDownFilters().toString(),
            options);
    if (readers.size() == MOST_READERS && !readers.containsKey(arguments)) {
      readers.remove(readers.keySet().iterator().next());
    }
    return readers.computeIfAbsent(
        arguments,
        missing ->
            relation
                .fileFormat()
                .buildReaderWithPartitionValues(
                    relation.sparkSession(),
                    relation.dataSchema(),
                    relation.partitionSchema(),
                    scan.requiredSchema(),
                    scan.pushedDownFilters(),
                    Scala.map(options),
                    new FlatConfiguration(hadoop.value().value())));
  }
}
