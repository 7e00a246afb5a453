package io.lockstep.spark.table.sql;

import io.lockstep.spark.table.format.TableException;
import java.time.Duration;
import java.time.temporal.ChronoUnit;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import org.apache.spark.sql.catalyst.InternalRow;
import org.apache.spark.sql.catalyst.expressions.Expression;
import org.apache.spark.sql.catalyst.expressions.NamedArgumentExpression;
import org.apache.spark.sql.catalyst.util.IntervalUtils;
import org.apache.spark.sql.types.DayTimeIntervalType;
import org.apache.spark.unsafe.types.CalendarInterval;
import org.apache.spark.unsafe.types.UTF8String;

/** The constant arguments of one call of a maintenance function, by position or by name. */
final class Arguments {
  private final String function;
  private final List<String> parameters;
  private final Map<String, Expression> values = new HashMap<>();

  Arguments(String function, List<String> parameters, List<Expression> given) {
    this.function = function;
    this.parameters = parameters;
    if (given.size() > parameters.size()) {
      throw misuse("it was given " + given.size() + " arguments");
    }
    for (int i = 0; i < given.size(); i++) {
      if (given.get(i) instanceof NamedArgumentExpression named) {
        put(parameter(named.key()), named.value());
      } else {
        put(parameters.get(i), given.get(i));
      }
    }
  }

  /** Takes olderThan for older_than. */
  private String parameter(String name) {
    return parameters.stream()
        .filter(known -> known.replace("_", "").equalsIgnoreCase(name.replace("_", "")))
        .findFirst()
        .orElseThrow(() -> misuse("it has no parameter '" + name + "'"));
  }

  private void put(String parameter, Expression value) {
    if (!value.foldable() || value.eval(InternalRow.empty()) == null) {
      throw misuse("'" + parameter + "' must be a constant other than NULL");
    }
    if (values.put(parameter, value) != null) {
      throw misuse("'" + parameter + "' was given twice");
    }
  }

  Optional<String> text(String parameter) {
    return value(parameter).map(Object::toString);
  }

  boolean flag(String parameter) {
    String text = text(parameter).orElse("false").strip().toLowerCase(Locale.ROOT);
    if (!text.equals("true") && !text.equals("false")) {
      throw misuse("'" + parameter + "' must be true or false");
    }
    return text.equals("true");
  }

  Optional<Duration> age(String parameter) {
    return Optional.ofNullable(values.get(parameter))
        .map(argument ->
            duration(argument)
                .filter(age -> !age.isNegative())
                .orElseThrow(() ->
                    misuse(
                        "'%s' must be zero or more weeks, days, hours, minutes or seconds, such as INTERVAL 2 DAYS or '2 days'"
                            .formatted(parameter))));
  }

  private static Optional<Duration> duration(Expression argument) {
    Object value = argument.eval(InternalRow.empty());
    if (argument.dataType() instanceof DayTimeIntervalType) {
      return Optional.of(Duration.of((Long) value, ChronoUnit.MICROS));
    }
    Object parsed =
        value instanceof UTF8String text ? IntervalUtils.safeStringToInterval(text) : value;
    return parsed instanceof CalendarInterval interval && interval.months == 0
        ? Optional.of(Duration.ofDays(interval.days).plus(interval.microseconds, ChronoUnit.MICROS))
        : Optional.empty();
  }

  private Optional<Object> value(String parameter) {
    return Optional.ofNullable(values.get(parameter)).map(value -> value.eval(InternalRow.empty()));
  }

  TableException misuse(String fault) {
    return new TableException(
        "Cannot call %s(%s): %s.".formatted(function, String.join(", ", parameters), fault));
  }
}
