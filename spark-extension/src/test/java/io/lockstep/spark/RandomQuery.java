package io.lockstep.spark;

import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** Writes a random chain of joins over tables with the columns k, j, v and s. */
final class RandomQuery {
  /** A relation in SQL, and the column names that can serve as each kind of value. */
  private record Relation(
      String sql,
      List<String> keys,
      List<String> seconds,
      List<String> numbers,
      List<String> others) {
    List<String> columns() {
      return concat(concat(keys, seconds), concat(numbers, others));
    }
  }

  private static final List<String> TYPES =
      List.of(
          "INNER",
          "INNER",
          "LEFT",
          "LEFT",
          "RIGHT",
          "FULL",
          "FULL",
          "LEFT SEMI",
          "LEFT ANTI",
          "EXISTS");

  private final Random random;
  private final List<String> tables;
  private final boolean composite;
  private final boolean nullSafe;
  private int names;

  RandomQuery(Random random, List<String> tables) {
    this.random = random;
    this.tables = tables;
    this.composite = chance(4);
    this.nullSafe = chance(8);
  }

  String sql() {
    Relation chain = chain(2 + random.nextInt(4));
    String key = pick(chain.keys());
    String number = pick(chain.numbers());
    String all = String.join(", ", chain.columns());
    String from = " FROM " + chain.sql();
    return switch (random.nextInt(7)) {
      case 6 ->
          "SELECT count(*) n, min(%s) least%s GROUP BY %s, %s %% 3"
              .formatted(number, from, pick(chain.others()), pick(chain.numbers()));
      case 0 ->
          "SELECT " + key + ", count(*) n, sum(" + number + ") total" + from + " GROUP BY " + key;
      case 1 ->
          "SELECT " + key + ", " + number + ", count(*) OVER (PARTITION BY " + key + ") n" + from;
      case 2 ->
          "SELECT "
              + key
              + ", "
              + number
              + ", rank() OVER (PARTITION BY "
              + key
              + " ORDER BY "
              + pick(chain.seconds())
              + ") n"
              + from;
      case 3 ->
          "SELECT "
              + key
              + ", max("
              + pick(chain.others())
              + ") most"
              + from
              + " GROUP BY "
              + key
              + ", "
              + pick(chain.seconds());
      default -> "SELECT " + all + from;
    };
  }

  private Relation chain(int lanes) {
    Relation chain = lane();
    for (int joined = 1; joined < lanes; ) {
      int more = lanes - joined >= 2 && chance(3) ? 2 : 1;
      chain = join(chain, more == 1 ? lane() : chain(more));
      joined += more;
    }
    return chain;
  }

  private Relation lane() {
    int id = names++;
    String table = pick(tables);
    String source =
        switch (random.nextInt(16)) {
          case 0 -> "(SELECT k, min(j) j, max(v) v, max(s) s FROM " + table + " GROUP BY k)";
          case 1 -> "(SELECT * FROM " + table + " WHERE v % 3 != 1)";
          case 2 -> "(SELECT k, j, v + 1 v, upper(s) s FROM " + table + ")";
          case 3 -> "(SELECT k, min(j) j, sum(v) v, s FROM " + rowsOf(table) + " GROUP BY s, k)";
          case 4 ->
              "(SELECT k, j, count(v) v, string(max(v)) s FROM "
                  + rowsOf(table)
                  + " GROUP BY k, j HAVING min(v) != 3)";
          case 5 -> rowsOf(table);
          case 6 ->
              "(SELECT * FROM (SELECT *, row_number() OVER (PARTITION BY k ORDER BY v DESC, s, j NULLS LAST) r FROM "
                  + rowsOf(table)
                  + ") WHERE r = 1)";
          default -> table;
        };
    return new Relation(
        "(SELECT k k%1$d, j j%1$d, v v%1$d, s s%1$d FROM %2$s)".formatted(id, source),
        List.of("k" + id),
        List.of("j" + id),
        List.of("v" + id),
        List.of("s" + id));
  }

  /** The table, or its union with another. */
  private String rowsOf(String table) {
    return chance(2) ? table : "(TABLE %s UNION ALL TABLE %s)".formatted(table, pick(tables));
  }

  private Relation join(Relation left, Relation right) {
    String type = pick(TYPES);
    String leftKey = chance(2) ? left.keys().get(0) : pick(left.keys());
    String rightKey = chance(2) ? right.keys().get(0) : pick(right.keys());
    String on = condition(left, leftKey, right, rightKey);
    if (type.equals("EXISTS")) {
      return select(
          left,
          "",
          left.sql()
              + " WHERE "
              + pick(left.numbers())
              + " % 4 = 0 OR EXISTS (SELECT 1 FROM "
              + right.sql()
              + " WHERE "
              + on
              + ")");
    }
    String from = left.sql() + " " + type + " JOIN " + right.sql() + " ON " + on;
    if (type.startsWith("LEFT ")) {
      return select(left, "", from);
    }
    Relation both =
        new Relation(
            "",
            concat(left.keys(), right.keys()),
            concat(left.seconds(), right.seconds()),
            concat(left.numbers(), right.numbers()),
            concat(left.others(), right.others()));
    if (chance(6)) {
      String number = pick(both.numbers());
      from += " WHERE " + number + " IS NULL OR " + number + " % 5 != 0";
    }
    return withNewColumn(both, leftKey, rightKey, from, type.equals("FULL"));
  }

  private Relation withNewColumn(
      Relation both, String leftKey, String rightKey, String from, boolean full) {
    String name = "c" + names++;
    if (full ? !chance(3) : chance(6)) {
      Relation merged =
          new Relation(
              "",
              concat(List.of(name), both.keys()),
              both.seconds(),
              both.numbers(),
              both.others());
      return select(merged, "coalesce(" + leftKey + ", " + rightKey + ") " + name, from);
    }
    if (chance(4)) {
      Relation computed =
          new Relation(
              "",
              both.keys(),
              both.seconds(),
              concat(List.of(name), both.numbers()),
              both.others());
      return select(
          computed,
          "coalesce(" + pick(both.numbers()) + ", 7) + length(" + pick(both.others()) + ") " + name,
          from);
    }
    return select(both, "", from);
  }

  /** The definition, if there is one, ends with the name of the column that it defines. */
  private static Relation select(Relation columns, String definition, String from) {
    String list =
        columns.columns().stream()
            .map(column -> definition.endsWith(" " + column) ? definition : column)
            .collect(Collectors.joining(", "));
    return new Relation(
        "(SELECT " + list + " FROM " + from + ")",
        columns.keys(),
        columns.seconds(),
        columns.numbers(),
        columns.others());
  }

  private String condition(Relation left, String leftKey, Relation right, String rightKey) {
    List<String> terms = new ArrayList<>();
    terms.add(leftKey + (nullSafe && !chance(5) ? " <=> " : " = ") + rightKey);
    if (composite ? !chance(6) : chance(20)) {
      String second = chance(4) ? pick(left.seconds()) : left.seconds().get(0);
      terms.add(random.nextInt(2), right.seconds().get(0) + (chance(8) ? " <=> " : " = ") + second);
    }
    if (chance(3)) {
      terms.add(
          pick(left.numbers()) + pick(List.of(" < ", " != ", " + 5 >= ")) + pick(right.numbers()));
    }
    return String.join(" AND ", terms);
  }

  private boolean chance(int oneIn) {
    return random.nextInt(oneIn) == 0;
  }

  private <T> T pick(List<T> choices) {
    return choices.get(random.nextInt(choices.size()));
  }

  private static List<String> concat(List<String> first, List<String> second) {
    return Stream.concat(first.stream(), second.stream()).toList();
  }
}
