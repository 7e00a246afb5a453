package org.apache.spark.sql.execution.exchange;

import org.apache.spark.sql.execution.SparkPlan;

/**
 * Stands in for Spark's class while compiling, and is never compiled or shipped itself. Scala gives
 * the real one final methods with erased signatures, for which javac refuses every subclass.
 */
@SuppressWarnings("MissingOverride")
public abstract class Exchange extends SparkPlan {
  public native scala.collection.immutable.Seq<org.apache.spark.sql.catalyst.expressions.Attribute> output();

  public native scala.collection.immutable.Seq<SparkPlan> children();

  public native SparkPlan withNewChildrenInternal(scala.collection.IndexedSeq<SparkPlan> children);

  public native SparkPlan withNewChildrenInternal(scala.collection.immutable.IndexedSeq<SparkPlan> children);
}
