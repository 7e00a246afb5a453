package io.lockstep.conformance.tpc;

import io.lockstep.examples.support.StoredTable;
import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Path;
import java.util.List;
import org.apache.commons.io.IOUtils;
import org.apache.spark.sql.SparkSession;

/** One suite's tables at one scale, in one layout, and where they are kept. */
record Database(Path data, Suite suite, double scale, String layout) {
  static final String PLAIN = "plain";
  static final String BUCKETED = "bucketed";

  String title() {
    return suite.id() + ", " + layout;
  }

  Path directory() {
    return directory(layout);
  }

  String sql(String query) throws IOException {
    return IOUtils.resourceToString(
        "/" + suite.id() + "/" + query + ".sql", StandardCharsets.UTF_8);
  }

  /** Registers the tables, and first writes those that no earlier run has. */
  void provide(SparkSession spark) throws IOException {
    for (String name : suite.tables()) {
      Path plain = directory(PLAIN).resolve(name);
      new StoredTable(name, plain, List.of())
          .provide(spark, () -> suite.generate(spark, name, scale));
      List<String> key = suite.bucketKey(name);
      if (layout.equals(BUCKETED) && !key.isEmpty()) {
        new StoredTable(name, directory().resolve(name), key)
            .provide(spark, () -> spark.read().parquet(plain.toString()));
      }
    }
  }

  private Path directory(String ofLayout) {
    return data.resolve(suite.id() + "-" + scale).resolve(ofLayout);
  }
}
