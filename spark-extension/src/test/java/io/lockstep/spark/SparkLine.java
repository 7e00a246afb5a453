package io.lockstep.spark;

import org.apache.spark.package$;

/** The Spark that the tests run on. */
public final class SparkLine {
  private SparkLine() {}

  /** Takes a line such as "4.1". */
  public static boolean isAtLeast(String line) {
    return package$.MODULE$.SPARK_VERSION().compareTo(line) >= 0;
  }
}
