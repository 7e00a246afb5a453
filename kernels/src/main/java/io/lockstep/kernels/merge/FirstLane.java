package io.lockstep.kernels.merge;

import io.lockstep.kernels.combine.Stage;

/** Starts a chain: each window of the lane is a chunk. */
final class FirstLane extends Stage {
  private final Lane lane;

  FirstLane(Lane lane) {
    super(null, lane.keys());
    this.lane = lane;
    this.keys = lane.keys();
  }

  @Override
  public boolean next() {
    boolean more = lane.advance(lane.size());
    size = lane.size();
    right.setRange(0, size);
    return more;
  }
}
