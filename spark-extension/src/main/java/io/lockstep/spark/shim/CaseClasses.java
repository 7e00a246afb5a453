package io.lockstep.spark.shim;

import java.lang.reflect.Constructor;
import java.lang.reflect.Parameter;
import java.util.Arrays;
import java.util.Collections;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import scala.Product;

/**
 * Scala's named and default arguments, for Spark's case classes that gain fields with each version.
 */
final class CaseClasses {
  private interface Unnamed {
    Object at(int index) throws ReflectiveOperationException;
  }

  private CaseClasses() {}

  /** A copy in which only the named fields differ. */
  static <T extends Product> T copy(Class<T> type, T value, Map<String, Object> fields) {
    return construct(type, fields, value::productElement);
  }

  /** An instance with defaults for all but the named fields. */
  static <T> T create(Class<T> type, Map<String, Object> fields) {
    return construct(
        type, fields, index -> type.getMethod("apply$default$" + (index + 1)).invoke(null));
  }

  private static <T> T construct(Class<T> type, Map<String, Object> fields, Unnamed others) {
    Constructor<?> primary =
        Collections.max(
            List.of(type.getConstructors()),
            Comparator.comparingInt(Constructor::getParameterCount));
    List<String> names = Arrays.stream(primary.getParameters()).map(Parameter::getName).toList();
    if (!names.containsAll(fields.keySet())) {
      throw new IllegalStateException(type + " has " + names + ", not all of " + fields.keySet());
    }
    try {
      Object[] arguments = new Object[names.size()];
      for (int i = 0; i < arguments.length; i++) {
        arguments[i] = fields.containsKey(names.get(i)) ? fields.get(names.get(i)) : others.at(i);
      }
      return type.cast(primary.newInstance(arguments));
    } catch (ReflectiveOperationException e) {
      throw new IllegalStateException("Cannot create a " + type.getName(), e);
    }
  }
}
