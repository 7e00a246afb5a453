package io.lockstep.benchmarks.race;

import io.lockstep.benchmarks.timing.Times;
import java.util.LinkedHashSet;
import java.util.Set;
import java.util.function.Supplier;

/** The median seconds of two jobs, which take turns so that a drifting machine slows both alike. */
record Race(double first, double second) {
  /** Fails unless the two always give the same answer. */
  static Race of(int warmups, int runs, Supplier<?> first, Supplier<?> second) {
    Times firsts = new Times();
    Times seconds = new Times();
    for (int run = 0; run < warmups + runs; run++) {
      Set<Object> answers = new LinkedHashSet<>();
      firsts.time(() -> answers.add(first.get()));
      seconds.time(() -> answers.add(second.get()));
      requireOne(answers);
    }
    return new Race(firsts.median(warmups), seconds.median(warmups));
  }

  static void requireOne(Set<?> answers) {
    if (answers.size() != 1) {
      throw new IllegalStateException("The answers differ: " + answers);
    }
  }

  Target target(String name, String against, double limit) {
    return new Target(name, "s", first, against, second, limit);
  }
}
