package io.lockstep.kernels.combine;

/** Starts a chain: each window of the lane is a chunk. */
final class FirstLane extends Stage {
  private final KeyStream lane;

  FirstLane(KeyStream lane) {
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
