package io.lockstep.benchmarks.workload;

import java.util.List;

/**
 * One query of the benchmark.
 *
 * @param group the workloads that it shares a geometric mean with
 * @param sql text that both Spark and DuckDB accept, and that returns one row of numbers
 */
public record Workload(String name, String group, List<Lane> lanes, String sql) {}
