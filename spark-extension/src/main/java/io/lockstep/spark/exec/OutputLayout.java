package io.lockstep.spark.exec;

import io.lockstep.spark.shim.Scala;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.apache.spark.sql.catalyst.expressions.AttributeSet;
import org.apache.spark.sql.catalyst.expressions.Expression;
import org.apache.spark.sql.catalyst.plans.physical.HashPartitioningLike;
import org.apache.spark.sql.catalyst.plans.physical.Partitioning;
import org.apache.spark.sql.catalyst.plans.physical.PartitioningCollection;
import org.apache.spark.sql.catalyst.plans.physical.SinglePartition$;
import org.apache.spark.sql.catalyst.plans.physical.UnknownPartitioning;
import org.apache.spark.sql.execution.SparkPlan;

/** Every partitioning and order that holds for a join's output, and none that padding breaks. */
record OutputLayout(LockstepJoin join, JoinLayout layout) {
  /** Spark's own limit on the aliases that it tracks, by default. */
  private static final int MOST_ALTERNATIVES = 100;

  Partitioning partitioning() {
    if (layout.inherited() != null) {
      return layout.inherited().partitioning();
    }
    List<Partitioning> first = alternatives(child(0).outputPartitioning());
    int count = first.get(0).numPartitions();
    if (IntStream.range(0, layout.childKeys().size())
        .allMatch(i -> child(i).outputPartitioning() instanceof SinglePartition$)) {
      return SinglePartition$.MODULE$;
    }
    List<Partitioning> all = new ArrayList<>();
    first.forEach(partitioning -> all.addAll(onOutputKeys(partitioning)));
    for (int index : layout.unpadded()) {
      for (Partitioning own : alternatives(child(index).outputPartitioning())) {
        if (own.numPartitions() == count
            && own instanceof Expression expression
            && isOverOutput(expression)) {
          all.add(own);
        }
      }
    }
    // Spark merges the children of a union only if each reports a single partitioning.
    Set<Expression> seen = new HashSet<>();
    List<Partitioning> kept =
        all.stream()
            .filter(one -> seen.add(((Expression) one).canonicalized()))
            .limit(MOST_ALTERNATIVES)
            .toList();
    return collect(kept, count);
  }

  /** What is left of a partitioning where only some columns are. */
  static Partitioning narrowed(Partitioning partitioning, AttributeSet columns) {
    return collect(
        alternatives(partitioning).stream()
            .filter(one ->
                one instanceof Expression hashed
                    ? hashed.references().subsetOf(columns)
                    : one instanceof SinglePartition$)
            .toList(),
        partitioning.numPartitions());
  }

  private static Partitioning collect(List<Partitioning> kept, int count) {
    return switch (kept.size()) {
      case 0 -> new UnknownPartitioning(count);
      case 1 -> kept.get(0);
      default -> new PartitioningCollection(Scala.seq(kept));
    };
  }

  /** For each leading part of the key that the output still has: the expressions that equal it. */
  List<List<Expression>> order() {
    return IntStream.range(0, layout.outputKeys().size())
        .mapToObj(this::equalTo)
        .takeWhile(equal -> !equal.isEmpty())
        .toList();
  }

  private List<Expression> equalTo(int part) {
    Stream<Expression> columns = layout.outputKeys().get(part).stream().map(join.output()::apply);
    Stream<Expression> computed =
        layout.unpadded().stream()
            .map(child -> join.childKey(child).get(part))
            .filter(key -> key.children().nonEmpty() && isOverOutput(key));
    return Stream.concat(columns, computed).limit(MOST_ALTERNATIVES).toList();
  }

  /** The first child's partitioning, said of each set of output columns that equals its key. */
  private List<Partitioning> onOutputKeys(Partitioning partitioning) {
    if (!(partitioning instanceof HashPartitioningLike hashed)) {
      return List.of();
    }
    List<List<Expression>> choices = new ArrayList<>();
    for (Expression expression : Scala.<Expression>list(hashed.expressions())) {
      List<Expression> equal = partOf(expression).map(this::equalTo).orElse(List.of());
      if (equal.isEmpty()) {
        return List.of();
      }
      choices.add(equal);
    }
    return IntStream.range(0, choices.stream().mapToInt(List::size).max().orElse(0))
        .mapToObj(
            i -> choices.stream().map(equal -> equal.get(Math.min(i, equal.size() - 1))).toList())
        .map(key -> (Partitioning) ((Expression) hashed).withNewChildren(Scala.seq(key)))
        .toList();
  }

  private Optional<Integer> partOf(Expression expression) {
    List<Expression> key = join.childKey(0);
    return IntStream.range(0, key.size())
        .filter(part -> key.get(part).semanticEquals(expression))
        .boxed()
        .findFirst();
  }

  private boolean isOverOutput(Expression expression) {
    return expression.references().nonEmpty() && expression.references().subsetOf(join.outputSet());
  }

  private SparkPlan child(int index) {
    return join.children().apply(index);
  }

  private static List<Partitioning> alternatives(Partitioning partitioning) {
    return partitioning instanceof PartitioningCollection collection
        ? Scala.<Partitioning>list(collection.partitionings()).stream()
            .flatMap(one -> alternatives(one).stream())
            .toList()
        : List.of(partitioning);
  }
}
