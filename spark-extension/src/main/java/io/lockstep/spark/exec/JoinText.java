package io.lockstep.spark.exec;

import java.io.Serializable;
import java.util.List;

/**
 * A join in words, for explain output. It takes no part in comparing plans.
 *
 * @param steps one for each step after the first lane
 * @param lanes one for each child
 */
public record JoinText(String key, List<String> steps, List<Lane> lanes) implements Serializable {
  /** A lane's table, and why it would be shuffled or sorted, with what would fix that. */
  public record Lane(String name, String whyShuffled, String whySorted) implements Serializable {}
}
