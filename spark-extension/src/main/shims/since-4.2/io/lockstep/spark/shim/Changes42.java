package io.lockstep.spark.shim;

import org.apache.spark.sql.SparkSession;
import org.apache.spark.sql.execution.QueryExecution;

/** The calls that Spark 4.2 changed, as they are from it on. */
public final class Changes42 {
  private Changes42() {}

  /** Gives a session's observations their values from a query that a copy of the session ran. */
  public static void completeObservations(SparkSession spark, QueryExecution query) {
    ((org.apache.spark.sql.classic.SparkSession) spark).observationManager().tryComplete(query);
  }
}
