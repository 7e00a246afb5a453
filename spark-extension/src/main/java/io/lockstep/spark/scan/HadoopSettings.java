package io.lockstep.spark.scan;

import java.lang.ref.WeakReference;
import java.util.Arrays;
import java.util.Map;
import java.util.Properties;
import java.util.Set;
import org.apache.hadoop.conf.Configuration;
import org.apache.spark.SparkContext;
import org.apache.spark.api.java.JavaSparkContext;
import org.apache.spark.broadcast.Broadcast;
import org.apache.spark.util.SerializableConfiguration;
import org.jspecify.annotations.Nullable;

/** Sends Hadoop's settings to the executors cheaply, since a chain has a scan for each lane. */
final class HadoopSettings {
  private record Sent(
      WeakReference<SparkContext> context,
      Properties values,
      WeakReference<Broadcast<SerializableConfiguration>> broadcast) {}

  /**
   * Forgets where each value came from, which Hadoop would gzip one by one. It also leaves out the
   * defaults of YARN and MapReduce, which are two thirds of the values and no reader's concern.
   */
  static final class Flat extends Configuration {
    private static final Set<String> UNUSED = Set.of("yarn-default.xml", "mapred-default.xml");

    Flat(Configuration source) {
      super(false);
      setClassLoader(source.getClassLoader());
      Properties values = getProps();
      for (Map.Entry<String, String> entry : source) {
        String[] origins = source.getPropertySources(entry.getKey());
        if (origins == null || !UNUSED.containsAll(Arrays.asList(origins))) {
          values.put(entry.getKey(), entry.getValue());
        }
      }
    }

    Properties values() {
      return getProps();
    }
  }

  private static volatile @Nullable Sent last;

  private HadoopSettings() {}

  /** Scans that follow each other with equal settings share one broadcast. */
  static Broadcast<SerializableConfiguration> broadcast(SparkContext context, Flat conf) {
    Sent sent = last;
    Broadcast<SerializableConfiguration> broadcast =
        sent != null && sent.context().refersTo(context) && sent.values().equals(conf.values())
            ? sent.broadcast().get()
            : null;
    if (broadcast == null) {
      // Spark's reader goes on to change the original.
      Flat copy = new Flat(conf);
      broadcast =
          JavaSparkContext.fromSparkContext(context).broadcast(new SerializableConfiguration(copy));
      last = new Sent(new WeakReference<>(context), copy.values(), new WeakReference<>(broadcast));
    }
    return broadcast;
  }
}
