package io.lockstep.examples;

import io.lockstep.kernels.combine.JoinKind;
import io.lockstep.kernels.combine.KeyStream;
import io.lockstep.kernels.combine.Resolver;
import io.lockstep.kernels.hash.HashChain;
import io.lockstep.kernels.hash.HashTable;
import io.lockstep.kernels.hash.Workers;
import io.lockstep.kernels.keys.Keys;
import io.lockstep.kernels.keys.LongKeys;
import java.util.ArrayList;
import java.util.List;

/** A left join of two arrays with {@code lockstep-kernels}, which needs no Spark. */
public final class KernelsAlone {
  private KernelsAlone() {}

  public static void main(String[] args) {
    System.out.println(leftJoin(new long[] {7, 8, 9}, new long[] {9, 7, 7}));
  }

  /** Each result is a position on the left and one on the right, which is -1 for no match. */
  static List<List<Integer>> leftJoin(long[] left, long[] right) {
    HashChain chain = new HashChain(new Whole(left), 4096, () -> {});
    chain.join(JoinKind.LEFT, HashTable.build(keys(right), right.length, Workers.CALLER));

    Resolver resolver = new Resolver(chain.top(), new int[] {0, 1});
    List<List<Integer>> pairs = new ArrayList<>();
    while (chain.top().next()) {
      resolver.resolve();
      for (int row = 0; row < chain.top().size(); row++) {
        pairs.add(List.of(resolver.positions(0).rows()[row], resolver.positions(1).rows()[row]));
      }
    }
    return pairs;
  }

  private static Keys keys(long[] values) {
    LongKeys keys = new LongKeys();
    keys.wrap(values, new byte[values.length], false);
    return keys;
  }

  /** A lane that comes as one window. */
  private static final class Whole implements KeyStream {
    private final Keys keys;
    private int waiting;
    private int size;

    Whole(long[] values) {
      keys = KernelsAlone.keys(values);
      waiting = values.length;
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
      size = waiting;
      waiting = 0;
      return size > 0;
    }
  }
}
