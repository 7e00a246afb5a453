package io.lockstep.kernels.hash;

import io.lockstep.kernels.combine.JoinChain;
import io.lockstep.kernels.combine.JoinStep;
import io.lockstep.kernels.combine.KeyStream;
import java.util.ArrayList;
import java.util.List;

/**
 * A chain that streams its first lane past a table of each other lane. Right positions are rows of
 * a table's keys. A step that keeps unmatched right rows gives them last.
 */
public final class HashChain extends JoinChain<HashTable> {
  private final Probe probe = new Probe();
  private final List<HashStep> steps = new ArrayList<>();

  public HashChain(KeyStream first, int batchRows, Runnable checkpoint) {
    super(first, batchRows, checkpoint);
  }

  @Override
  protected JoinStep newStep(JoinStep.Setup setup, HashTable table) {
    HashStep step = new HashStep(setup, table, probe);
    steps.add(step);
    return step;
  }

  /**
   * Runs a chain that has given its last chunk again, in the same buffers, on what the first lane
   * now has to give.
   *
   * @param tables one for each join, built on the same {@code Keys} object as that join's last
   */
  public void restart(List<HashTable> tables) {
    for (int i = 0; i < steps.size(); i++) {
      steps.get(i).restart(tables.get(i));
    }
  }
}
