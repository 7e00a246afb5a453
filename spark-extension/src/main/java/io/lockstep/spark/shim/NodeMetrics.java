package io.lockstep.spark.shim;

import java.io.Serializable;
import java.util.Map;
import java.util.Objects;
import java.util.concurrent.atomic.AtomicReference;
import java.util.function.Supplier;
import org.apache.spark.sql.execution.metric.SQLMetric;
import org.jspecify.annotations.Nullable;

/**
 * A node's metrics, made at their first use. They cannot be made with the node, which executors
 * copy too, where there is no session. Nor under its lock, which may be held by a thread that waits
 * for a subquery whose own thread asks for them.
 */
public final class NodeMetrics implements Serializable {
  private static final long serialVersionUID = 1;

  private final AtomicReference<@Nullable Map<String, SQLMetric>> byName = new AtomicReference<>();
  private transient volatile scala.collection.immutable.@Nullable Map<String, SQLMetric> forSpark;

  public Map<String, SQLMetric> byName(Supplier<Map<String, SQLMetric>> create) {
    return Objects.requireNonNull(
        byName.updateAndGet(known -> known == null ? create.get() : known));
  }

  public scala.collection.immutable.Map<String, SQLMetric> forSpark(
      Supplier<Map<String, SQLMetric>> create) {
    scala.collection.immutable.Map<String, SQLMetric> known = forSpark;
    if (known == null) {
      known = Scala.map(byName(create));
      forSpark = known;
    }
    return known;
  }
}
