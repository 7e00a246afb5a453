package io.lockstep.benchmarks.timing;

import java.util.ArrayList;
import java.util.List;
import java.util.stream.Collectors;

/** The seconds of some runs of one job. */
public final class Times {
  /** Something to time. */
  public interface Job<E extends Exception> {
    void run() throws E;
  }

  private final List<Double> seconds = new ArrayList<>();

  public <E extends Exception> void time(Job<E> job) throws E {
    long start = System.nanoTime();
    job.run();
    add((System.nanoTime() - start) / 1e9);
  }

  public void add(double taken) {
    seconds.add(taken);
  }

  /** That of the runs after the warm-ups. */
  public double median(int warmups) {
    List<Double> sorted = seconds.stream().skip(warmups).sorted().toList();
    return (sorted.get((sorted.size() - 1) / 2) + sorted.get(sorted.size() / 2)) / 2;
  }

  @Override
  public String toString() {
    return seconds.stream().map("%.2f"::formatted).collect(Collectors.joining(" "));
  }
}
