package io.lockstep.spark.shim;

import org.apache.spark.sql.SparkSession;
import org.apache.spark.sql.execution.QueryExecution;

/** The calls that Spark 4.2 changed, as they were before it. */
public final class Changes42 {
  private Changes42() {}

  /** Gives a session's observations their values from a query that a copy of the session ran. */
  public static void completeObservations(SparkSession spark, QueryExecution query) {
    // A copy of a session has the listener that does this.
  }
}
