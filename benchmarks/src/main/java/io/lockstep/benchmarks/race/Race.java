package io.lockstep.benchmarks.race;

import java.util.Arrays;
import java.util.function.Supplier;

/** The median seconds of two jobs, which take turns so that a drifting machine slows both alike. */
record Race(double first, double second) {
  /** Fails unless the two always give the same answer. */
  static Race of(int warmups, int runs, Supplier<?> first, Supplier<?> second) {
    double[] firsts = new double[runs];
    double[] seconds = new double[runs];
    for (int run = -warmups; run < runs; run++) {
      long start = System.nanoTime();
      Object firstAnswer = first.get();
      long between = System.nanoTime();
      Object secondAnswer = second.get();
      firsts[Math.max(0, run)] = (between - start) / 1e9;
      seconds[Math.max(0, run)] = (System.nanoTime() - between) / 1e9;
      if (!firstAnswer.equals(secondAnswer)) {
        throw new IllegalStateException("The answers differ: " + firstAnswer + ", " + secondAnswer);
      }
    }
    return ofMedians(firsts, seconds);
  }

  static Race ofMedians(double[] firsts, double[] seconds) {
    return new Race(median(firsts), median(seconds));
  }

  static double median(double[] values) {
    return Arrays.stream(values).sorted().toArray()[values.length / 2];
  }

  Target target(String name, String against, double limit) {
    return new Target(name, "s", first, against, second, limit);
  }
}
