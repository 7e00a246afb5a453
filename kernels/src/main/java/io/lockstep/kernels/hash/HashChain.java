package io.lockstep.kernels.hash;

import io.lockstep.kernels.combine.JoinChain;
import io.lockstep.kernels.combine.JoinStep;
import io.lockstep.kernels.combine.KeyStream;

/**
 * A chain that streams its first lane past a table of each other lane. Right positions are rows of
 * a table's keys. A step that keeps unmatched right rows gives them last.
 */
public final class HashChain extends JoinChain<HashTable> {
  private final Probe probe = new Probe();

  public HashChain(KeyStream first, int batchRows, Runnable checkpoint) {
    super(first, batchRows, checkpoint);
  }

  @Override
  protected JoinStep newStep(JoinStep.Setup setup, HashTable table) {
    return new HashStep(setup, table, probe);
  }
}
