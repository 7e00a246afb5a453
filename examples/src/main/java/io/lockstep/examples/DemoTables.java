package io.lockstep.examples;

import io.lockstep.examples.support.StoredTable;
import io.lockstep.examples.support.TpchRows;
import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import java.util.function.Supplier;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.SparkSession;

/** The demo's tables: ordinary Parquet, written with {@code bucketBy} and {@code sortBy}. */
record DemoTables(SparkSession spark, Path data) {
  private static final double TPCH_SCALE = 1;

  private static final String REFUNDS =
      """
      SELECT l_orderkey AS r_orderkey, sum(l_extendedprice) AS r_amount
      FROM lineitem WHERE l_returnflag = 'R' GROUP BY l_orderkey
      """;

  void provide() throws IOException {
    tpch("orders", "o_orderkey", "o_orderpriority", "o_orderdate");
    tpch("lineitem", "l_orderkey", "l_linenumber", "l_extendedprice", "l_returnflag");
    table("refunds", "r_orderkey", () -> spark.sql(REFUNDS));
    for (String name : List.of("visits", "clicks", "searches", "carts", "reviews", "shares")) {
      table(name, "user_id", () -> spark.sql(feature(name)));
    }
  }

  /** Each feature is known for a different 70% of the users. */
  private static String feature(String name) {
    return """
    SELECT id AS user_id, pmod(xxhash64(id, '%1$s', 1), 1000) AS %1$s
    FROM range(3000000) WHERE pmod(xxhash64(id, '%1$s'), 10) < 7
    """
        .formatted(name);
  }

  private void tpch(String name, String key, String... columns) throws IOException {
    table(name, key, () -> TpchRows.of(spark, name, TPCH_SCALE).select(key, columns));
  }

  private void table(String name, String key, Supplier<Dataset<Row>> rows) throws IOException {
    new StoredTable(name, data.resolve(name), List.of(key)).provide(spark, rows);
  }
}
