package io.lockstep.benchmarks.kernel;

import io.lockstep.kernels.combine.JoinKind;
import io.lockstep.kernels.combine.Resolver;
import io.lockstep.kernels.merge.MergeChain;
import java.util.Arrays;
import java.util.List;
import java.util.SplittableRandom;
import java.util.concurrent.TimeUnit;
import java.util.stream.IntStream;
import java.util.stream.LongStream;
import java.util.stream.Stream;
import org.openjdk.jmh.annotations.Benchmark;
import org.openjdk.jmh.annotations.Fork;
import org.openjdk.jmh.annotations.Level;
import org.openjdk.jmh.annotations.Measurement;
import org.openjdk.jmh.annotations.OperationsPerInvocation;
import org.openjdk.jmh.annotations.OutputTimeUnit;
import org.openjdk.jmh.annotations.Param;
import org.openjdk.jmh.annotations.Scope;
import org.openjdk.jmh.annotations.Setup;
import org.openjdk.jmh.annotations.State;
import org.openjdk.jmh.annotations.Warmup;
import org.openjdk.jmh.infra.IterationParams;

/**
 * Inner joins of K lanes of unique keys, in input items a microsecond. Each lane holds a random
 * share of one set of keys, chosen so that half of its rows are in all lanes. Every join reads the
 * lanes in place, and writes the K positions of every match.
 *
 * <p>The {@link #JOINS} take {@link Turns}.
 */
@State(Scope.Benchmark)
@OutputTimeUnit(TimeUnit.MICROSECONDS)
@OperationsPerInvocation(MergeBenchmark.ITEMS)
@Fork(
    value = 1,
    jvmArgs = {"-Xms2g", "-Xmx2g", "-XX:+AlwaysPreTouch"})
@Warmup(iterations = 9, time = 400, timeUnit = TimeUnit.MILLISECONDS)
@Measurement(iterations = 27, time = 200, timeUnit = TimeUnit.MILLISECONDS)
public class MergeBenchmark {
  static final List<String> JOINS = List.of("heap", "step", "lockstep");
  static final int ITEMS = 1 << 24;
  private static final int WINDOW_ROWS = 4096;

  @Param({"2", "4", "16", "64", "256", "1024"})
  public int lanes;

  @Param({"dense", "random"})
  public String keys = "";

  private final Turns turns = new Turns(JOINS);
  private long[][] inputs = new long[0][];
  private String join = "";

  @Setup
  public void generate() {
    SplittableRandom random = new SplittableRandom(lanes);
    double share = Math.pow(0.5, 1.0 / (lanes - 1));
    long count = Math.round(ITEMS / (lanes * share));
    long[] all =
        (keys.equals("dense")
                ? LongStream.range(0, count)
                : random.longs(count).sorted().distinct())
            .toArray();
    inputs =
        Stream.generate(
                () -> Arrays.stream(all).filter(key -> random.nextDouble() < share).toArray())
            .limit(lanes)
            .toArray(long[][]::new);

    long matches = heap();
    if (step() != matches || lockstep() != matches) {
      throw new IllegalStateException("The joins disagree on the number of matches");
    }
  }

  @Setup(Level.Iteration)
  public void takeTurns(IterationParams iteration) {
    join = turns.next(iteration);
  }

  @Benchmark
  public long inTurn() {
    return switch (join) {
      case "heap" -> heap();
      case "step" -> step();
      default -> lockstep();
    };
  }

  public long heap() {
    MatchBuffer out = new MatchBuffer(lanes);
    new HeapJoin(inputs).run(out);
    return out.matches();
  }

  public long step() {
    MatchBuffer out = new MatchBuffer(lanes);
    StepJoin.run(inputs, out);
    return out.matches();
  }

  public long lockstep() {
    MergeChain chain = new MergeChain(new ArrayLane(inputs[0], WINDOW_ROWS), WINDOW_ROWS, () -> {});
    for (int lane = 1; lane < lanes; lane++) {
      chain.join(JoinKind.INNER, new ArrayLane(inputs[lane], Integer.MAX_VALUE));
    }
    Resolver resolver = new Resolver(chain.top(), IntStream.range(0, lanes).toArray());
    long matches = 0;
    while (chain.top().next()) {
      resolver.resolve();
      matches += chain.top().size();
    }
    return matches;
  }
}
