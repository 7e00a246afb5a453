package io.lockstep.conformance.tpc;

import static java.util.Map.entry;

import io.lockstep.examples.support.TpchRows;
import io.trino.tpcds.Table;
import io.trino.tpch.TpchTable;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.SparkSession;

/** A TPC benchmark: its tables and its queries. */
enum Suite {
  TPCH,
  TPCDS;

  /**
   * The keys of the large joins. The web tables are bucketed by the order alone, so that some joins
   * have exactly the bucket key and others have more.
   */
  private static final Map<String, List<String>> TPCDS_KEYS =
      Map.ofEntries(
          entry("store_sales", List.of("ss_item_sk", "ss_ticket_number")),
          entry("store_returns", List.of("sr_item_sk", "sr_ticket_number")),
          entry("catalog_sales", List.of("cs_item_sk", "cs_order_number")),
          entry("catalog_returns", List.of("cr_item_sk", "cr_order_number")),
          entry("web_sales", List.of("ws_order_number")),
          entry("web_returns", List.of("wr_order_number")),
          entry("inventory", List.of("inv_item_sk")),
          entry("item", List.of("i_item_sk")),
          entry("customer", List.of("c_customer_sk")),
          entry("customer_address", List.of("ca_address_sk")),
          entry("customer_demographics", List.of("cd_demo_sk")));

  private static final Map<String, List<String>> TPCH_KEYS =
      Map.of(
          "lineitem", List.of("l_orderkey"),
          "orders", List.of("o_orderkey"),
          "part", List.of("p_partkey"),
          "partsupp", List.of("ps_partkey"),
          "customer", List.of("c_custkey"),
          "supplier", List.of("s_suppkey"));

  private static final List<Integer> TPCDS_IN_TWO_PARTS = List.of(14, 23, 24, 39);

  /** The name on a command line, and of the folder of query texts in Spark's test jar. */
  String id() {
    return name().toLowerCase(Locale.ROOT);
  }

  List<String> tables() {
    return switch (this) {
      case TPCH -> TpchTable.getTables().stream().map(TpchTable::getTableName).toList();
      case TPCDS ->
          Table.getBaseTables().stream()
              .filter(table -> table != Table.DBGEN_VERSION)
              .map(Table::getName)
              .toList();
    };
  }

  /** The columns to bucket and sort a table by; none for a small table. */
  List<String> bucketKey(String table) {
    return (this == TPCH ? TPCH_KEYS : TPCDS_KEYS).getOrDefault(table, List.of());
  }

  Dataset<Row> generate(SparkSession spark, String table, double scale) {
    return switch (this) {
      case TPCH -> TpchRows.of(spark, table, scale);
      case TPCDS -> TpcdsRows.of(spark, table, scale);
    };
  }

  List<String> queries() {
    return IntStream.rangeClosed(1, this == TPCH ? 22 : 99)
        .boxed()
        .flatMap(number ->
            this == TPCDS && TPCDS_IN_TWO_PARTS.contains(number)
                ? Stream.of("q" + number + "a", "q" + number + "b")
                : Stream.of("q" + number))
        .toList();
  }
}
