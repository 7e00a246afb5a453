package io.lockstep.spark.settings;

import java.util.List;
import java.util.Locale;
import java.util.function.Function;
import org.apache.spark.network.util.JavaUtils;
import org.apache.spark.sql.internal.SQLConf;

/** A session setting. It is read when a join is planned, so a change applies to the next query. */
public record Setting<T>(
    String name, String byDefault, String allowed, String meaning, Function<String, T> parser) {
  public static final Setting<Boolean> ENABLED =
      new Setting<>(
          "spark.lockstep.enabled",
          "true",
          "true or false",
          "Whether Lockstep takes joins. If false, Spark plans every join itself.",
          Setting::parseBoolean);

  public static final Setting<Integer> BATCH_ROWS =
      new Setting<>(
          "spark.lockstep.batchRows",
          "4096",
          "a whole number from 1 to 2147483647",
          "The most rows in a batch. A batch is also cut at 4 MB, or less in a chain of over 16 lanes.",
          text -> (int) atLeast(1, Integer.parseInt(text)));

  public static final Setting<Long> SPILL_THRESHOLD =
      new Setting<>(
          "spark.lockstep.spill.threshold",
          "64m",
          "a size from 0, such as 512k or 1g",
          "The most bytes of long runs, or of rows being sorted, that a node keeps in memory in one task. A hash join may keep 16 times as much. It spills sooner if Spark refuses the memory.",
          text -> atLeast(0, JavaUtils.byteStringAsBytes(text)));

  public static final List<Setting<?>> ALL = List.of(ENABLED, BATCH_ROWS, SPILL_THRESHOLD);

  public T get(SQLConf conf) {
    String text = conf.getConfString(name, byDefault);
    try {
      return parser.apply(text.strip().toLowerCase(Locale.ROOT));
    } catch (IllegalArgumentException e) {
      throw new IllegalArgumentException(
          name + " is '" + text + "', but must be " + allowed + ".", e);
    }
  }

  private static boolean parseBoolean(String text) {
    if (!text.equals("true") && !text.equals("false")) {
      throw new IllegalArgumentException(text);
    }
    return text.equals("true");
  }

  private static long atLeast(long least, long value) {
    if (value < least) {
      throw new IllegalArgumentException(value + " is below " + least);
    }
    return value;
  }
}
