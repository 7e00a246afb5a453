package io.lockstep.examples;

import java.io.IOException;
import java.util.List;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.SparkSession;

/**
 * Joins orders with their items. Nothing here imports Lockstep: {@code spark-submit} adds its jar
 * and its one setting.
 */
public final class OrdersJob {
  private OrdersJob() {}

  /** Takes a folder for the tables. */
  public static void main(String[] args) throws IOException {
    try (SparkSession spark = SparkSession.builder().appName("orders").getOrCreate()) {
      Dataset<Row> orders =
          stored(
              spark.range(100_000).selectExpr("id order_id", "id % 5 priority"),
              args[0] + "/orders");
      Dataset<Row> items =
          stored(
              spark.range(400_000).selectExpr("id DIV 4 order_id", "id % 97 price"),
              args[0] + "/items");

      revenue(orders, items).explain();
      List<Row> rows = revenue(orders, items).collectAsList();

      spark.conf().set("spark.lockstep.enabled", false);
      if (!rows.equals(revenue(orders, items).collectAsList())) {
        throw new IllegalStateException("The rows differ from Spark's.");
      }
      System.out.println("The rows equal Spark's: " + rows);
    }
  }

  private static Dataset<Row> stored(Dataset<Row> rows, String path) {
    rows.write()
        .format("lockstep")
        .option("key", "order_id")
        .option("buckets", 8)
        .mode("overwrite")
        .save(path);
    return rows.sparkSession().read().format("lockstep").load(path);
  }

  private static Dataset<Row> revenue(Dataset<Row> orders, Dataset<Row> items) {
    return orders.join(items, "order_id").groupBy("priority").sum("price").orderBy("priority");
  }
}
