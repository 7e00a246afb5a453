package io.lockstep.spark;

import java.util.List;
import org.apache.spark.package$;

/** The Spark that the tests run on. */
public final class SparkLine {
  private SparkLine() {}

  /** Takes a line such as "4.1". */
  public static boolean isAtLeast(String line) {
    return package$.MODULE$.SPARK_VERSION().compareTo(line) >= 0;
  }

  /** Those of the SQL expressions that this Spark has the syntax and the types for. */
  public static List<String> known(List<String> expressions) {
    return expressions.stream()
        .filter(sql -> isAtLeast("4.0") || !(sql.contains("COLLATE") || sql.contains("parse_json")))
        .filter(sql -> isAtLeast("4.1") || !sql.contains("_RTRIM"))
        .toList();
  }

  /** What Spark's error for a missing file says. */
  public static String missingFile() {
    return isAtLeast("4.0") ? "FILE_NOT_EXIST" : "does not exist";
  }
}
