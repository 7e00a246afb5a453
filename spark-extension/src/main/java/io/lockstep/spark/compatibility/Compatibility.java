package io.lockstep.spark.compatibility;

import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.util.Optional;
import java.util.Properties;

/**
 * Whether this jar fits the Spark that has loaded it. It calls nothing that differs between Sparks.
 */
public final class Compatibility {
  private Compatibility() {}

  /** One line that says why the classes that this one leads to must not run, and what to do. */
  public static Optional<String> problem(String className, ClassLoader loader) {
    Properties built = properties(loader, "lockstep-build.properties");
    String version =
        properties(loader, "spark-version-info.properties").getProperty("version", "unknown");
    String scalaVersion =
        properties(loader, "library.properties").getProperty("version.number", "unknown");
    String line = built.getProperty("spark.line");
    String scalaLine = built.getProperty("scala.binary.version");
    String start =
        "Lockstep is off, and Spark runs every query itself: this jar is for Spark %s with Scala %s"
            .formatted(line, scalaLine);
    if (!version.startsWith(line + ".") || !scalaVersion.startsWith(scalaLine + ".")) {
      return Optional.of(
          "%s, but this is Spark %s with Scala %s. Use the jar whose name has those versions."
              .formatted(start, version, scalaVersion));
    }
    return new Linkage(loader)
        .firstFault(className.replace('.', '/'))
        .map(fault ->
            "%s, but the internals of this Spark %s differ: %s. Build Lockstep against this Spark's jars."
                .formatted(start, version, fault));
  }

  private static Properties properties(ClassLoader loader, String resource) {
    Properties properties = new Properties();
    try (InputStream in = loader.getResourceAsStream(resource)) {
      if (in != null) {
        properties.load(in);
      }
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
    return properties;
  }
}
