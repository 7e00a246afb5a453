package io.lockstep.benchmarks.race;

import io.lockstep.benchmarks.timing.Times;
import io.lockstep.benchmarks.workload.Workload;
import io.lockstep.benchmarks.workload.Workloads;
import java.io.IOException;
import java.nio.file.Path;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;
import java.util.concurrent.TimeoutException;
import java.util.concurrent.atomic.AtomicLong;
import org.apache.spark.scheduler.SparkListener;
import org.apache.spark.scheduler.SparkListenerTaskEnd;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.SparkSession;

/** How time and task memory follow the rows and the lanes. */
final class Growth extends SparkListener {
  private static final String TRUST_ORDER = "spark.sql.legacy.bucketedTableScan.outputOrdering";
  private static final int TIMES = 10;
  private static final int WARMUPS = 2;
  private static final int RUNS = 3;

  /** Allows for buffers that the smaller input did not fill. */
  private static final double SAME_MEMORY = 1.25;

  private record Cost(double seconds, double megabytes) {}

  private final SparkSession spark;
  private final Path data;
  private final AtomicLong peakBytes = new AtomicLong();

  Growth(SparkSession spark, Path data) {
    this.spark = spark;
    this.data = data;
    spark.sparkContext().addSparkListener(this);
  }

  @Override
  public void onTaskEnd(SparkListenerTaskEnd task) {
    peakBytes.accumulateAndGet(task.taskMetrics().peakExecutionMemory(), Math::max);
  }

  List<Target> measure() throws IOException, TimeoutException {
    Cost manyRows = cost(Workloads.named("inner4", 1));
    Cost fewRows = cost(Workloads.named("inner4", 1.0 / TIMES));
    Cost manyLanes = cost(Workloads.longChain(100, 1));
    Cost fewLanes = cost(Workloads.longChain(100 / TIMES, 1));
    return List.of(
        new Target("inner4", "s", manyRows.seconds, "a tenth of the rows", fewRows.seconds, TIMES),
        new Target(
            "Its tasks' peak memory",
            "MB",
            manyRows.megabytes,
            "a tenth of the rows",
            fewRows.megabytes,
            SAME_MEMORY),
        new Target(
            "inner100", "s", manyLanes.seconds, "a tenth of the lanes", fewLanes.seconds, TIMES));
  }

  /** Without its sorts, of which a hundred run it out of heap. */
  private Row stockAnswer(Workload workload) {
    spark.conf().set(TRUST_ORDER, true);
    Row answer = JoinTargets.run(spark, workload.sql(), false);
    spark.conf().unset(TRUST_ORDER);
    return answer;
  }

  private Cost cost(Workload workload) throws IOException, TimeoutException {
    JoinTargets.provide(spark, workload, data);
    Set<Row> answers = new LinkedHashSet<>(List.of(stockAnswer(workload)));
    Times times = new Times();
    spark.sparkContext().listenerBus().waitUntilEmpty();
    peakBytes.set(0);
    for (int run = 0; run < WARMUPS + RUNS; run++) {
      times.time(() -> answers.add(JoinTargets.run(spark, workload.sql(), true)));
    }
    Race.requireOne(answers);
    spark.sparkContext().listenerBus().waitUntilEmpty();
    return new Cost(times.median(WARMUPS), peakBytes.get() / 1e6);
  }
}
