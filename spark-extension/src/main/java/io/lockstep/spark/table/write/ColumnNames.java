package io.lockstep.spark.table.write;

import io.lockstep.spark.table.format.TableException;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import org.apache.spark.sql.catalyst.util.QuotingUtils;
import org.apache.spark.sql.internal.SQLConf;

/** Lists of column names as options spell them, and their comparison under Spark's case rules. */
public final class ColumnNames {
  /** A name in backticks or a bare one, then a comma or the end. */
  private static final Pattern ITEM =
      Pattern.compile("\\G\\s*+(?:`((?:[^`]|``)++)`|([^,`]+?))\\s*(,|\\z)");

  private ColumnNames() {}

  static List<String> parse(String option, String text) {
    List<String> names = new ArrayList<>();
    Matcher item = ITEM.matcher(text);
    while (item.find()) {
      names.add(item.group(1) != null ? item.group(1).replace("``", "`") : item.group(2));
      if (item.group(3).isEmpty()) {
        return names;
      }
    }
    throw new TableException(
        "The option '%s' must list column names between commas, such as \"shop,day\", but is \"%s\". Put backticks around a name that has a comma or a backtick."
            .formatted(option, text));
  }

  public static String spell(List<String> names) {
    return names.stream().map(QuotingUtils::quoteIfNeeded).collect(Collectors.joining(","));
  }

  public static Optional<String> find(String name, List<String> among, SQLConf conf) {
    return among.stream().filter(candidate -> same(name, candidate, conf)).findFirst();
  }

  public static boolean same(List<String> left, List<String> right, SQLConf conf) {
    boolean same = left.size() == right.size();
    for (int i = 0; same && i < left.size(); i++) {
      same = same(left.get(i), right.get(i), conf);
    }
    return same;
  }

  private static boolean same(String left, String right, SQLConf conf) {
    return (Boolean) conf.resolver().apply(left, right);
  }
}
