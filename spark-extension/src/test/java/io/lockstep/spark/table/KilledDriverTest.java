package io.lockstep.spark.table;

import static org.assertj.core.api.Assertions.assertThat;

import io.lockstep.spark.ChildJvm;
import java.util.List;
import org.apache.spark.api.java.function.FilterFunction;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.SparkSession;
import org.junit.jupiter.api.Test;

class KilledDriverTest extends TableTestBase {
  private static final int KILLED = 77;

  /** Overwrites the table from itself, and halts its JVM while a file is half written. */
  static final class Driver {
    private Driver() {}

    public static void main(String[] arguments) {
      SparkSession spark =
          builder()
              .config("spark.local.dir", arguments[1])
              .config("spark.sql.legacy.bucketedTableScan.outputOrdering", true)
              .getOrCreate();
      FilterFunction<Row> dies =
          row -> {
            if (row.getLong(0) > 80) {
              Runtime.getRuntime().halt(KILLED);
            }
            return true;
          };
      writer(load(spark, arguments[0]).filter(dies), "overwrite").save(arguments[0]);
    }
  }

  @Test
  void theTableIsWholeAndAVacuumRemovesTheRemains() throws Exception {
    keyed(rows(0, 100), 2).save(path);
    ChildJvm driver =
        ChildJvm.run(
            folder,
            System.getProperty("java.class.path"),
            List.of(Driver.class.getName(), path, folder.resolve("scratch").toString()));
    assertThat(driver.exitCode()).as(driver.output()).isEqualTo(KILLED);
    assertThat(parquetFiles()).hasSizeGreaterThan(2);
    assertRows(load(), rows(0, 100));
    call("vacuum", ", '0 days'");
    assertThat(parquetFiles()).hasSize(2);
    assertSound();
  }
}
