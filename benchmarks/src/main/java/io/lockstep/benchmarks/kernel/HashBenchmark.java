package io.lockstep.benchmarks.kernel;

import io.lockstep.kernels.hash.Workers;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.SplittableRandom;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.TimeUnit;
import org.openjdk.jmh.annotations.Benchmark;
import org.openjdk.jmh.annotations.BenchmarkMode;
import org.openjdk.jmh.annotations.Fork;
import org.openjdk.jmh.annotations.Level;
import org.openjdk.jmh.annotations.Measurement;
import org.openjdk.jmh.annotations.Mode;
import org.openjdk.jmh.annotations.OutputTimeUnit;
import org.openjdk.jmh.annotations.Param;
import org.openjdk.jmh.annotations.Scope;
import org.openjdk.jmh.annotations.Setup;
import org.openjdk.jmh.annotations.State;
import org.openjdk.jmh.annotations.TearDown;
import org.openjdk.jmh.annotations.Warmup;
import org.openjdk.jmh.infra.IterationParams;

/**
 * Builds and probes of tables of unique random keys, in microseconds. A probe looks up a million
 * keys in random order, of which half are there, and adds up their rows.
 */
@BenchmarkMode(Mode.AverageTime)
@OutputTimeUnit(TimeUnit.MICROSECONDS)
@Fork(
    value = 1,
    jvmArgs = {"-Xms12g", "-Xmx12g", "-XX:+AlwaysPreTouch"})
public class HashBenchmark {
  static final int PROBES = 1 << 20;

  /** Tables, each with the number of threads that build it. They take {@link Turns}. */
  static final List<String> BUILDS =
      List.of(
          "lockstep 1",
          "lockstep 2",
          "lockstep 4",
          "lockstep 8",
          "lockstep 16",
          "locking 1",
          "locking 2",
          "locking 4",
          "locking 8",
          "locking 16",
          "linear 1",
          "LongToUnsafeRowMap 1",
          "BytesToBytesMap 1");

  /** The tables that are probed, in turns too. */
  static final List<String> PROBED =
      List.of("lockstep", "linear", "LongToUnsafeRowMap", "BytesToBytesMap");

  /** The keys to store. */
  @State(Scope.Benchmark)
  public static class Rows {
    @Param({"1024", "65536", "524288", "4194304", "33554432"})
    public int rows;

    long[] keys = new long[0];

    @Setup
    public void generate() {
      // A full cycle of this generator gives each long once.
      keys = new SplittableRandom(rows).longs(rows).toArray();
    }
  }

  /** The build whose turn it is. */
  @State(Scope.Benchmark)
  public static class Built {
    private final Turns turns = new Turns(BUILDS);
    final ExecutorService threads = Executors.newCachedThreadPool();
    String table = "";

    @Setup(Level.Iteration)
    public void takeTurns(IterationParams iteration) {
      table = turns.next(iteration);
      // No build pays for the garbage of the one before.
      System.gc();
    }

    @TearDown
    public void stop() {
      threads.shutdown();
    }
  }

  /** The finished tables, the one whose turn it is, and the keys to look up. */
  @State(Scope.Benchmark)
  public static class Probed {
    private final Turns turns = new Turns(PROBED);
    private final Map<String, Index> indexes = new HashMap<>();
    Index index = keys -> 0;
    final long[] sought = new long[PROBES];

    @Setup
    public void build(Rows stored) {
      SplittableRandom random = new SplittableRandom(-1);
      long expected = 0;
      for (int i = 0; i < PROBES; i++) {
        int row = random.nextBoolean() ? random.nextInt(stored.rows) : -1;
        sought[i] = row < 0 ? random.nextLong() : stored.keys[row];
        expected += row + 1;
      }
      for (String table : PROBED) {
        Index built = Index.of(table, stored.keys, Workers.CALLER);
        if (built.probe(sought) != expected) {
          throw new IllegalStateException(table + " finds the wrong rows");
        }
        indexes.put(table, built);
      }
    }

    @Setup(Level.Iteration)
    public void takeTurns(IterationParams iteration) {
      index = Objects.requireNonNull(indexes.get(turns.next(iteration)));
    }
  }

  @Benchmark
  @Warmup(iterations = 26, time = 200, timeUnit = TimeUnit.MILLISECONDS)
  @Measurement(iterations = 117, time = 200, timeUnit = TimeUnit.MILLISECONDS)
  public Object build(Rows stored, Built built) {
    String[] words = built.table.split(" ", -1);
    return Index.of(
        words[0], stored.keys, new Workers(built.threads, Integer.parseInt(words[1]), () -> {}));
  }

  @Benchmark
  @Warmup(iterations = 12, time = 300, timeUnit = TimeUnit.MILLISECONDS)
  @Measurement(iterations = 36, time = 300, timeUnit = TimeUnit.MILLISECONDS)
  public long probe(Probed probed) {
    return probed.index.probe(probed.sought);
  }
}
