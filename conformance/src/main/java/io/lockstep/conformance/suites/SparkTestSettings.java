package io.lockstep.conformance.suites;

import io.lockstep.examples.support.LocalSpark;
import io.lockstep.examples.support.Options;
import java.nio.file.Path;
import java.util.Map;

/**
 * The settings that Spark's own build gives its tests, and ours. They are system properties, which
 * reach even the sessions that a suite builds for itself.
 */
final class SparkTestSettings {
  private SparkTestSettings() {}

  static void install(Path home, boolean withLockstep) throws ClassNotFoundException {
    System.getProperties().putAll(LocalSpark.PRIVATE);
    System.getProperties()
        .putAll(
            Map.of(
                "spark.testing", "true",
                "spark.test.home", home.toString(),
                "spark.master.rest.enabled", "false",
                "spark.memory.debugFill", "true",
                "spark.unsafe.exceptionOnMemoryLeak", "true",
                "spark.executor.extraClassPath", System.getProperty("java.class.path"),
                "spark.extraListeners", JoinCounter.class.getName()));
    if (withLockstep) {
      // Spark would only log that the class is missing, and carry on.
      for (String extension : LocalSpark.WITH_LOCKSTEP.values()) {
        Class.forName(extension);
      }
      System.getProperties().putAll(LocalSpark.WITH_LOCKSTEP);
    }
    System.getProperties().putAll(Options.settings("suites.conf"));
  }
}
