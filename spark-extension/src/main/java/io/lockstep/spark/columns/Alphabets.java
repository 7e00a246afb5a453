package io.lockstep.spark.columns;

import java.util.ArrayList;
import java.util.List;

/** An alphabet for each text column of a block, so that its tables last from block to block. */
final class Alphabets {
  /** Further columns share these, as each may take 136 KB. */
  private static final int MOST = 8;

  private final List<Alphabet> alphabets = new ArrayList<>();
  private int column;

  void startBlock() {
    column = 0;
  }

  /** That of the block's next text column. */
  Alphabet next() {
    int index = column++ % MOST;
    if (index == alphabets.size()) {
      alphabets.add(new Alphabet());
    }
    return alphabets.get(index);
  }

  long retainedBytes() {
    return alphabets.stream().mapToLong(Alphabet::retainedBytes).sum();
  }
}
