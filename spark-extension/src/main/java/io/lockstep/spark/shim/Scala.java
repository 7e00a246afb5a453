package io.lockstep.spark.shim;

import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.UnaryOperator;
import scala.Option;
import scala.PartialFunction;
import scala.collection.JavaConverters;
import scala.collection.immutable.ListMap;
import scala.collection.immutable.Seq;
import scala.runtime.AbstractPartialFunction;

/**
 * Converts between Java's and Scala's collections, with the calls that Scala 2.12 and 2.13 share.
 */
@SuppressWarnings("deprecation")
public final class Scala {
  private Scala() {}

  public static <T> Seq<T> seq(List<? extends T> items) {
    return JavaConverters.asScalaBuffer(List.<T>copyOf(items)).toVector();
  }

  public static <T> Seq<T> seq(scala.collection.Seq<? extends T> items) {
    return seq(Scala.<T>list(items));
  }

  public static <T> List<T> list(scala.collection.Iterable<? extends T> items) {
    return List.copyOf(JavaConverters.asJavaCollection(items));
  }

  /** It keeps the order of the entries, in which the UI shows a node's metrics. */
  public static <K, V> scala.collection.immutable.Map<K, V> map(Map<K, V> entries) {
    ListMap<K, V> map = new ListMap<>();
    for (Map.Entry<K, V> entry : entries.entrySet()) {
      map = map.updated(entry.getKey(), entry.getValue());
    }
    return map;
  }

  public static <K, V> Map<K, V> map(scala.collection.Map<K, V> entries) {
    return JavaConverters.mapAsJavaMap(entries);
  }

  public static <T> Optional<T> optional(Option<T> option) {
    return option.isDefined() ? Optional.of(option.get()) : Optional.empty();
  }

  /** A rewrite for Spark's tree walks. It returns the nodes that it leaves alone. */
  public static <T> PartialFunction<T, T> everywhere(UnaryOperator<T> rewrite) {
    return new AbstractPartialFunction<>() {
      @Override
      public boolean isDefinedAt(T node) {
        return true;
      }

      @Override
      public T apply(T node) {
        return rewrite.apply(node);
      }
    };
  }

  public static <T> java.util.Iterator<T> iterator(scala.collection.Iterator<T> items) {
    return JavaConverters.asJavaIterator(items);
  }
}
