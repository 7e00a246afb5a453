package io.lockstep.examples.support;

import java.nio.file.Path;
import java.util.Arrays;
import java.util.Collection;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import java.util.stream.Collectors;

/**
 * Reads system properties. An empty one counts as unset, since that is how Maven forwards those.
 */
public final class Options {
  private Options() {}

  public static String text(String property, String fallback) {
    String value = System.getProperty(property, "");
    return value.isBlank() ? fallback : value.strip();
  }

  public static Path directory(String property) {
    String value = text(property, "");
    if (value.isEmpty()) {
      throw new IllegalArgumentException("Set -D" + property + " to a directory");
    }
    return Path.of(value).toAbsolutePath();
  }

  /** The items of a comma-separated property. */
  public static List<String> list(String property) {
    return Arrays.stream(text(property, "").split(","))
        .map(String::strip)
        .filter(item -> !item.isEmpty())
        .toList();
  }

  /** The settings in a property of the form {@code key=value,key=value}. */
  public static Map<String, String> settings(String property) {
    List<String> pairs = list(property);
    if (!pairs.stream().allMatch(pair -> pair.contains("="))) {
      throw new IllegalArgumentException(property + " must be key=value,key=value, not " + pairs);
    }
    return pairs.stream()
        .map(pair -> pair.split("=", 2))
        .collect(Collectors.toMap(pair -> pair[0], pair -> pair[1]));
  }

  /** The choices that a property lists by any of their names, or all of them if it is unset. */
  public static <T> List<T> select(
      String property, Collection<T> choices, Function<T, List<String>> names) {
    List<String> wanted = list(property);
    List<String> known = choices.stream().map(names).flatMap(List::stream).distinct().toList();
    if (!known.containsAll(wanted)) {
      throw new IllegalArgumentException(
          "%s is %s, but the allowed values are %s".formatted(property, wanted, known));
    }
    return choices.stream()
        .filter(
            choice -> wanted.isEmpty() || names.apply(choice).stream().anyMatch(wanted::contains))
        .toList();
  }
}
