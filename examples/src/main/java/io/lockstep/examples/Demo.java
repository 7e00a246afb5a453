package io.lockstep.examples;

import io.lockstep.examples.support.LocalSpark;
import io.lockstep.examples.support.Options;
import java.io.IOException;
import java.util.List;
import java.util.Map;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.SparkSession;

/** Runs two unchanged queries with Lockstep off and on, and prints their plans and times. */
public final class Demo {
  private static final int WARM_UPS = 2;

  private static final String ORDER_KEY_JOIN =
      """
      SELECT o_orderpriority, count(*) AS lines, max(l_extendedprice), max(r_amount)
      FROM orders
      JOIN lineitem ON o_orderkey = l_orderkey
      JOIN refunds ON o_orderkey = r_orderkey
      GROUP BY o_orderpriority
      ORDER BY o_orderpriority
      """;

  private static final String FEATURE_CHAIN =
      """
      SELECT count(*) AS users,
             sum(visits), sum(clicks), sum(searches), sum(carts), sum(reviews), sum(shares)
      FROM visits
      LEFT JOIN clicks USING (user_id)
      LEFT JOIN searches USING (user_id)
      LEFT JOIN carts USING (user_id)
      LEFT JOIN reviews USING (user_id)
      LEFT JOIN shares USING (user_id)
      """;

  private record Run(List<Row> rows, String plan, double seconds) {}

  private Demo() {}

  public static void main(String[] args) throws IOException {
    // This one setting is all that Lockstep needs.
    try (SparkSession spark =
        LocalSpark.start(Map.of("spark.sql.extensions", "io.lockstep.spark.LockstepExtensions"))) {
      System.out.println("Preparing the tables...");
      new DemoTables(spark, Options.directory("demo.data")).provide();
      compare(spark, "TPC-H: three tables on the order key", ORDER_KEY_JOIN);
      compare(spark, "Six feature tables on the user", FEATURE_CHAIN);
    }
  }

  private static void compare(SparkSession spark, String title, String sql) {
    for (int i = 0; i < WARM_UPS; i++) {
      run(spark, sql, false);
      run(spark, sql, true);
    }
    Run off = run(spark, sql, false);
    Run on = run(spark, sql, true);

    System.out.printf("%n=== %s ===%n%n%s%n", title, sql);
    System.out.printf("Lockstep off:%n%s%n%nLockstep on:%n%s%n%n", off.plan(), on.plan());
    if (!on.rows().equals(off.rows())) {
      throw new IllegalStateException("The rows differ: " + off.rows() + " and " + on.rows());
    }
    if (!on.plan().contains("LockstepMergeJoin") || off.plan().contains("LockstepMergeJoin")) {
      throw new IllegalStateException("LockstepMergeJoin must be in the second plan only");
    }
    on.rows().forEach(System.out::println);
    System.out.printf(
        "%nThe rows are equal. Off: %.2f s. On: %.2f s. Speed-up: %.1fx.%n",
        off.seconds(), on.seconds(), off.seconds() / on.seconds());
  }

  private static Run run(SparkSession spark, String sql, boolean lockstep) {
    spark.conf().set("spark.lockstep.enabled", lockstep);
    long start = System.nanoTime();
    Dataset<Row> query = spark.sql(sql);
    List<Row> rows = query.collectAsList();
    double seconds = (System.nanoTime() - start) / 1e9;
    return new Run(rows, finalPlan(query), seconds);
  }

  /** The plan that ran, without the one that adaptive execution started from, in short lines. */
  private static String finalPlan(Dataset<Row> query) {
    return query
        .queryExecution()
        .executedPlan()
        .toString()
        .replaceFirst("(?s)\\n\\+- == Initial Plan ==.*", "")
        .replaceAll("(.{117}).{4,}", "$1...");
  }
}
