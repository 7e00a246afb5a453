package io.lockstep.spark;

import static org.assertj.core.api.Assertions.assertThat;

import io.lockstep.kernels.merge.MergeChain;
import java.io.File;
import java.net.URISyntaxException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.spi.ToolProvider;
import java.util.stream.Collectors;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.SparkSession;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** With {@code --jars}, Lockstep is in a class loader that Spark's own libraries cannot see. */
class SubmitTest {
  /** Runs in the submitted JVM. */
  public static final class Job {
    public static void main(String[] args) {
      SparkSession spark = SparkSession.builder().getOrCreate();
      spark
          .range(1000)
          .selectExpr("id", "string(id) s")
          .write()
          .format("lockstep")
          .option("key", "id")
          .option("buckets", 2)
          .save(args[0]);
      Dataset<Row> table = spark.read().format("lockstep").load(args[0]);
      Dataset<Row> joined =
          table
              .join(table.where("id % 2 = 0").select("id"), "id")
              .join(spark.range(100), "id", "full");
      Dataset<Row> totals = joined.selectExpr("count(*)", "sum(length(s))");
      System.out.println("On: " + totals.collectAsList());
      totals.explain();
      spark.conf().set("spark.lockstep.enabled", false);
      System.out.println("Off: " + joined.selectExpr("count(*)", "sum(length(s))").collectAsList());
      spark.stop();
    }

    private Job() {}
  }

  @TempDir Path folder;

  @Test
  void oneJarAndOneSettingAreEnough() throws Exception {
    List<Path> ours =
        List.of(origin(MergeChain.class), origin(LockstepExtensions.class), origin(Job.class));
    String sparkAlone =
        Arrays.stream(System.getProperty("java.class.path").split(File.pathSeparator, -1))
            .filter(entry -> !ours.contains(Path.of(entry).toAbsolutePath()))
            .collect(Collectors.joining(File.pathSeparator));
    List<String> command =
        new ArrayList<>(
            List.of(
                "org.apache.spark.deploy.SparkSubmit",
                "--master",
                "local[2]",
                "--class",
                Job.class.getName()));
    command.addAll(List.of("--jars", jar(ours.get(0)) + "," + jar(ours.get(1))));
    for (String setting :
        List.of(
            "spark.sql.extensions=" + LockstepExtensions.class.getName(),
            "spark.serializer=org.apache.spark.serializer.KryoSerializer",
            "spark.ui.enabled=false",
            "spark.driver.host=127.0.0.1")) {
      command.addAll(List.of("--conf", setting));
    }
    command.addAll(List.of(jar(ours.get(2)), folder.resolve("table").toString()));
    assertThat(ChildJvm.run(folder, sparkAlone, command).output())
        .contains(
            "On: [[550,1445]]",
            "Off: [[550,1445]]",
            "LockstepMergeJoin",
            "LockstepScan",
            SparkLine.isAtLeast("4.0") ? "The lane Range is shuffled" : "in columnar blocks");
  }

  private static Path origin(Class<?> type) throws URISyntaxException {
    return Path.of(type.getProtectionDomain().getCodeSource().getLocation().toURI());
  }

  private String jar(Path classes) throws Exception {
    if (!Files.isDirectory(classes)) {
      return classes.toString();
    }
    String jar =
        Files.createTempDirectory(folder, "jar")
            .resolve(
                classes.getParent().getParent().getFileName()
                    + "-"
                    + classes.getFileName()
                    + ".jar")
            .toString();
    assertThat(
            ToolProvider.findFirst("jar")
                .orElseThrow()
                .run(System.out, System.err, "cf", jar, "-C", classes.toString(), "."))
        .isZero();
    return jar;
  }
}
