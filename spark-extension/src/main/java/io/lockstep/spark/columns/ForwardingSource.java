package io.lockstep.spark.columns;

import io.lockstep.kernels.keys.Keys;

/** A source that reads from another, keeps its order, and owns it. */
public abstract class ForwardingSource implements BatchSource {
  protected final BatchSource source;

  protected ForwardingSource(BatchSource source) {
    this.source = source;
  }

  @Override
  public final void skipBelow(Keys keys, int row) {
    source.skipBelow(keys, row);
  }

  @Override
  public final boolean hasDistinctKeys() {
    return source.hasDistinctKeys();
  }

  @Override
  public long knownRows() {
    return source.knownRows();
  }

  @Override
  public final void close() {
    source.close();
  }
}
