package io.lockstep.kernels.combine;

import java.util.Arrays;
import java.util.stream.Stream;

/** Follows the rows of a stage's chunk back to their positions in some of the lanes before it. */
public final class Resolver {
  private final Stage top;
  private final int[] wanted;
  private final Positions[] positions;
  private final Positions cursor = new Positions();

  /** Resolves for the stages with the given indexes, none of them above the top's. */
  public Resolver(Stage top, int[] stages) {
    this.top = top;
    this.wanted = Arrays.stream(stages).distinct().sorted().toArray();
    this.positions = Stream.generate(Positions::new).limit(wanted.length).toArray(Positions[]::new);
  }

  /** The object in which {@link #resolve} leaves the positions in that stage's lane. */
  public Positions positions(int stage) {
    return positions[Arrays.binarySearch(wanted, stage)];
  }

  /** Resolves the whole of the current chunk. */
  public void resolve() {
    resolve(0, top.size);
  }

  /** Resolves {@code count} rows of the current chunk, starting at {@code from}. */
  public void resolve(int from, int count) {
    cursor.setRange(from, count);
    int next = wanted.length - 1;
    for (Stage stage = top; stage != null && next >= 0; stage = stage.previous) {
      if (stage.index() == wanted[next]) {
        positions[next--].compose(cursor, stage.right, count);
      }
      if (next >= 0) {
        cursor.compose(cursor, stage.left, count);
      }
    }
  }
}
