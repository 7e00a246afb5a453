package io.lockstep.spark.table.read;

import io.lockstep.spark.shim.Scala;
import io.lockstep.spark.table.format.Definition;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.List;
import java.util.Optional;
import java.util.function.IntPredicate;
import org.apache.spark.sql.catalyst.InternalRow;
import org.apache.spark.sql.catalyst.expressions.Attribute;
import org.apache.spark.sql.catalyst.expressions.BinaryComparison;
import org.apache.spark.sql.catalyst.expressions.EqualNullSafe;
import org.apache.spark.sql.catalyst.expressions.EqualTo;
import org.apache.spark.sql.catalyst.expressions.Expression;
import org.apache.spark.sql.catalyst.expressions.In;
import org.apache.spark.sql.catalyst.expressions.InSet;
import org.apache.spark.sql.catalyst.expressions.IsNull;
import org.apache.spark.sql.catalyst.expressions.Literal;
import org.apache.spark.sql.catalyst.plans.physical.HashPartitioning;

/** Finds the buckets that filters on a key of several columns can match. Spark does it for one. */
final class BucketPruning {
  private static final int MOST_KEYS = 10_000;

  private BucketPruning() {}

  static IntPredicate of(Definition definition, List<Expression> filters) {
    if (definition.key().size() == 1) {
      return bucket -> true;
    }
    List<List<Expression>> keys = List.of(List.of());
    for (String column : definition.key()) {
      Optional<List<Expression>> values =
          filters.stream().flatMap(filter -> values(filter, column).stream()).findFirst();
      if (values.isEmpty() || (long) keys.size() * values.get().size() > MOST_KEYS) {
        return bucket -> true;
      }
      keys = product(keys, values.get());
    }
    BitSet buckets = new BitSet();
    for (List<Expression> key : keys) {
      HashPartitioning hash = new HashPartitioning(Scala.seq(key), definition.buckets());
      buckets.set((Integer) hash.partitionIdExpression().eval(InternalRow.empty()));
    }
    return buckets::get;
  }

  private static List<List<Expression>> product(
      List<List<Expression>> prefixes, List<Expression> values) {
    List<List<Expression>> keys = new ArrayList<>();
    for (List<Expression> prefix : prefixes) {
      for (Expression value : values) {
        List<Expression> key = new ArrayList<>(prefix);
        key.add(value);
        keys.add(key);
      }
    }
    return keys;
  }

  /** The only values that the filter lets the column have, if it lists them. */
  private static Optional<List<Expression>> values(Expression filter, String column) {
    if (filter instanceof EqualTo || filter instanceof EqualNullSafe) {
      BinaryComparison equality = (BinaryComparison) filter;
      return literals(equality.left(), column, List.of(equality.right()))
          .or(() -> literals(equality.right(), column, List.of(equality.left())));
    } else if (filter instanceof In in) {
      return literals(in.value(), column, Scala.list(in.list()));
    } else if (filter instanceof InSet in) {
      List<Expression> values = new ArrayList<>();
      in.hset().foreach(value -> values.add(new Literal(value, in.child().dataType())));
      return literals(in.child(), column, values);
    } else if (filter instanceof IsNull test) {
      return literals(test.child(), column, List.of(new Literal(null, test.child().dataType())));
    }
    return Optional.empty();
  }

  private static Optional<List<Expression>> literals(
      Expression tested, String column, List<Expression> values) {
    return tested instanceof Attribute attribute
            && attribute.name().equals(column)
            && values.stream().allMatch(Literal.class::isInstance)
        ? Optional.of(values)
        : Optional.empty();
  }
}
