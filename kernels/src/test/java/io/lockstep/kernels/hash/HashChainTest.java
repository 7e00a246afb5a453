package io.lockstep.kernels.hash;

import static org.assertj.core.api.Assertions.assertThat;

import io.lockstep.kernels.combine.Condition;
import io.lockstep.kernels.combine.JoinKind;
import io.lockstep.kernels.combine.KeyStream;
import io.lockstep.kernels.combine.Resolver;
import io.lockstep.kernels.keys.Keys;
import io.lockstep.kernels.keys.LongKeys;
import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;

class HashChainTest {
  private static final int LANES = 4;
  private static final List<JoinKind> KINDS = List.of(JoinKind.values());

  private static final Condition ODD_PAIRS =
      new Condition() {
        @Override
        public void startChunk() {}

        @Override
        public boolean test(int leftRow, int rightRow) {
          return (leftRow + rightRow) % 2 == 1;
        }
      };

  /** Its rows come as one window. */
  private static final class Lane implements KeyStream {
    final LongKeys keys = new LongKeys();
    int rows;
    int size;

    void draw(Random random) {
      rows = random.nextInt(4) == 0 ? 0 : random.nextInt(150);
      boolean repeats = random.nextBoolean();
      long[] values = new long[rows + 1];
      for (int row = 0; row < rows; row++) {
        values[row] = repeats ? random.nextInt(150) : 2L * row + random.nextInt(2);
      }
      keys.wrap(values, new byte[rows + 1], false);
    }

    HashTable table() {
      return HashTable.build(keys, rows, Workers.CALLER);
    }

    @Override
    public Keys keys() {
      return keys;
    }

    @Override
    public int size() {
      return size;
    }

    @Override
    public boolean advance(int dropped) {
      size = rows - dropped;
      return size > 0;
    }
  }

  @Property(tries = 1000, seed = "11")
  void restartedChainGivesWhatANewOneDoes(@ForAll long seed) {
    Random random = new Random(seed);
    List<Lane> lanes = Stream.generate(Lane::new).limit(LANES).toList();
    HashChain kept = null;
    for (int turn = 0; turn < 8; turn++) {
      lanes.forEach(lane -> lane.draw(random));
      if (kept == null) {
        kept = chain(lanes, seed);
      } else {
        kept.restart(lanes.stream().skip(1).map(Lane::table).toList());
      }
      assertThat(positions(kept)).isEqualTo(positions(chain(lanes, seed)));
    }
  }

  private static HashChain chain(List<Lane> lanes, long seed) {
    Random random = new Random(~seed);
    HashChain chain = new HashChain(lanes.get(0), 1 + random.nextInt(200), () -> {});
    for (Lane lane : lanes.subList(1, LANES)) {
      chain.join(
          KINDS.get(random.nextInt(KINDS.size())),
          lane.table(),
          List.of(),
          random.nextBoolean() ? null : ODD_PAIRS);
    }
    return chain;
  }

  private static List<Integer> positions(HashChain chain) {
    Resolver resolver = new Resolver(chain.top(), IntStream.range(0, LANES).toArray());
    List<Integer> all = new ArrayList<>();
    while (chain.top().next()) {
      resolver.resolve();
      for (int row = 0; row < chain.top().size(); row++) {
        for (int lane = 0; lane < LANES; lane++) {
          all.add(resolver.positions(lane).rows()[row]);
        }
      }
    }
    return all;
  }
}
