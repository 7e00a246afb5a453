package io.lockstep.spark.table.format;

import java.io.Serializable;
import java.security.SecureRandom;
import java.util.Locale;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Identifies one write, and names its files. A name of this form marks a file as the table's. */
public record WriteId(long startMillis, String nonce) implements Serializable {
  static final String DATA_FOLDER = "data";

  private static final SecureRandom RANDOM = new SecureRandom();
  private static final Pattern FILE_NAME =
      Pattern.compile("part-(\\d{1,18})-([0-9a-f]{16})-\\d+-\\d+_\\d{5,}\\.parquet");

  public static WriteId startingAt(long millis) {
    return new WriteId(millis, String.format(Locale.ROOT, "%016x", RANDOM.nextLong()));
  }

  /** The write that made the file with this name, if it is a name that writes give. */
  public static Optional<WriteId> ofFile(String name) {
    Matcher parts = FILE_NAME.matcher(name);
    return parts.matches()
        ? Optional.of(new WriteId(Long.parseLong(parts.group(1)), parts.group(2)))
        : Optional.empty();
  }

  /** The path, within the table, of a task attempt's file. Spark reads the bucket from its end. */
  public String path(long taskAttempt, int sequence, int bucket) {
    return pathOf(
        String.format(
            Locale.ROOT,
            "part-%d-%s-%d-%d_%05d.parquet",
            startMillis,
            nonce,
            taskAttempt,
            sequence,
            bucket));
  }

  /** How a manifest names the data file that a listing calls {@code name}. */
  public static String pathOf(String name) {
    return DATA_FOLDER + "/" + name;
  }

  /** Whether {@code path} is a file of the bucket, directly in the data folder. */
  static boolean isPathOfBucket(String path, int bucket) {
    String folder = pathOf("");
    String digits = Integer.toString(bucket);
    return path.startsWith(folder)
        && FILE_NAME.matcher(path).region(folder.length(), path.length()).matches()
        && path.endsWith("_" + "0".repeat(Math.max(0, 5 - digits.length())) + digits + ".parquet");
  }
}
