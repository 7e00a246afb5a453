package io.lockstep.conformance.suites;

import java.util.List;
import java.util.stream.Stream;

/**
 * One of Spark's suites, or those of its tests whose names contain {@code filter}.
 *
 * @param path the class's name below {@code org.apache.spark.sql}
 */
record SparkSuite(String group, String path, String filter) {
  static final List<SparkSuite> ALL =
      Stream.of(
              group(
                  "join",
                  "JoinSuite",
                  "DataFrameJoinSuite",
                  "DataFrameSelfJoinSuite",
                  "execution.joins.BroadcastJoinSuite",
                  "execution.joins.BroadcastJoinSuiteAE"),
              group("hint", "JoinHintSuite", "CTEHintSuite", "SubqueryHintPropagationSuite"),
              group(
                  "bucketing",
                  "sources.BucketedReadWithoutHiveSupportSuite",
                  "sources.DisableUnnecessaryBucketedScanWithoutHiveSupportSuite",
                  "sources.DisableUnnecessaryBucketedScanWithoutHiveSupportSuiteAE"),
              group(
                  "pruning",
                  "DynamicPartitionPruningV1SuiteAEOff",
                  "DynamicPartitionPruningV1SuiteAEOn",
                  "InjectRuntimeFilterSuite"),
              group("aqe", "execution.adaptive.AdaptiveQueryExecSuite"),
              Stream.of(new SparkSuite("golden", "SQLQueryTestSuite", "join")))
          .flatMap(suites -> suites)
          .toList();

  String name() {
    return path.substring(path.lastIndexOf('.') + 1);
  }

  /** What selects these tests on the command line of ScalaTest's runner. */
  List<String> runnerArguments() {
    String type = "org.apache.spark.sql." + path;
    return filter.isEmpty() ? List.of("-s", type) : List.of("-s", type, "-z", filter);
  }

  private static Stream<SparkSuite> group(String group, String... paths) {
    return Stream.of(paths).map(path -> new SparkSuite(group, path, ""));
  }
}
