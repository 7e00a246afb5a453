package io.lockstep.conformance.tpc;

import io.lockstep.examples.support.Plans;
import java.util.List;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.SparkSession;

/** One run of a query, timed from its text to its collected rows. */
record Execution(List<Cells> rows, long lockstepJoins, double seconds) {
  static Execution of(SparkSession spark, String sql) {
    long start = System.nanoTime();
    Dataset<Row> query = spark.sql(sql);
    List<Row> rows = query.collectAsList();
    double seconds = (System.nanoTime() - start) / 1e9;
    return new Execution(
        rows.stream().map(row -> Cells.of(row, 0, row.size())).toList(),
        Plans.countLockstep(Plans.joins(query)),
        seconds);
  }
}
