package io.lockstep.spark.scan;

import java.util.Arrays;
import java.util.Map;
import java.util.Properties;
import java.util.Set;
import org.apache.hadoop.conf.Configuration;

/**
 * A copy of Hadoop's settings that is cheap to send. It forgets where each value came from, which
 * Hadoop would gzip one by one. It also leaves out the defaults of YARN and MapReduce, which are
 * two thirds of the values and no reader's concern.
 */
final class FlatConfiguration extends Configuration {
  private static final Set<String> UNUSED = Set.of("yarn-default.xml", "mapred-default.xml");

  FlatConfiguration(Configuration source) {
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
