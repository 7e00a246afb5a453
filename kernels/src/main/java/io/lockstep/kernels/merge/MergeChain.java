package io.lockstep.kernels.merge;

import io.lockstep.kernels.combine.JoinChain;
import io.lockstep.kernels.combine.JoinStep;

/** A chain over sorted lanes. Its chunks are in key order. */
public final class MergeChain extends JoinChain<Lane> {
  private final Matcher matcher = new Matcher();

  public MergeChain(Lane first, int batchRows, Runnable checkpoint) {
    super(first, batchRows, checkpoint);
  }

  @Override
  protected JoinStep newStep(JoinStep.Setup setup, Lane lane) {
    return new MergeStep(setup, lane, matcher);
  }
}
