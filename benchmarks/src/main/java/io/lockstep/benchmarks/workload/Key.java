package io.lockstep.benchmarks.workload;

import java.util.List;

/**
 * A join key.
 *
 * @param selectItems Spark SQL that derives the key's columns from {@code id}
 */
record Key(List<String> columns, String selectItems) {
  static final Key DENSE = of("id * 7");
  static final Key RANDOM = of("xxhash64(id)");
  static final Key MD5 = of("md5(CAST(id AS STRING))");
  static final Key LONG_PREFIX =
      of("concat('warehouse/europe-west/customers/accounts/', lpad(id * 7, 12, '0'))");
  static final Key COMPOSITE =
      new Key(
          List.of("shop", "sold"),
          "id DIV 365 AS shop, date_add(DATE '2020-01-01', CAST(id % 365 AS INT)) AS sold");

  static Key of(String expression) {
    return new Key(List.of("k"), expression + " AS k");
  }
}
