package io.lockstep.kernels.combine;

import static org.assertj.core.api.Assertions.assertThat;

import io.lockstep.kernels.hash.HashChain;
import io.lockstep.kernels.hash.HashTable;
import io.lockstep.kernels.hash.Workers;
import io.lockstep.kernels.keys.OrderCheck;
import io.lockstep.kernels.keys.SampleKeys;
import io.lockstep.kernels.merge.MergeChain;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.function.IntBinaryOperator;
import java.util.function.IntUnaryOperator;
import java.util.stream.IntStream;

/** A chain, as a merge or through hash tables, and its naive twin. */
final class Twins {
  final List<JoinKind> kinds = new ArrayList<>(List.of(JoinKind.INNER));
  final NaiveJoin naive;

  /** By lane: turns a position into a row of the whole lane. */
  private final List<IntUnaryOperator> rowAt = new ArrayList<>();

  private final SampleKeys form;
  private final int batchRows;
  private final JoinChain<?> chain;

  Twins(List<Long> first, SampleKeys form, int batchRows, boolean merges) {
    this.form = form;
    this.batchRows = batchRows;
    ListLane lane = new ListLane(first, form, batchRows);
    rowAt.add(lane::rowAt);
    chain =
        merges
            ? new MergeChain(lane, batchRows, () -> {})
            : new HashChain(lane, batchRows, () -> {});
    naive = new NaiveJoin(first);
  }

  Stage top() {
    return chain.top();
  }

  /**
   * Joins on the key of one lane, or on the chain's if that is -1. A pair passes a test that gives
   * 0.
   */
  void join(JoinKind kind, List<Long> values, int keyLane, IntBinaryOperator test) {
    joinChainOnly(kind, values, keyLane, test);
    naive.join(
        kind,
        values,
        (row, right) ->
            (keyLane < 0 || row.lanes().get(keyLane) >= 0)
                && (test == null || test.applyAsInt(row.lanes().get(0), right) == 0));
  }

  void joinChainOnly(JoinKind kind, List<Long> values, int keyLane, IntBinaryOperator test) {
    List<int[]> keySources = keyLane < 0 ? List.of() : List.of(new int[] {keyLane});
    Condition condition = test == null ? null : onFirstLane(rowAt.size(), test);
    if (chain instanceof MergeChain merge) {
      ListLane lane = new ListLane(values, form, batchRows);
      merge.join(kind, lane, keySources, condition);
      rowAt.add(lane::rowAt);
    } else {
      ((HashChain) chain)
          .join(
              kind,
              HashTable.build(form.of(values), values.size(), Workers.CALLER),
              keySources,
              condition);
      rowAt.add(position -> position);
    }
    kinds.add(kind);
  }

  private Condition onFirstLane(int lane, IntBinaryOperator test) {
    Resolver resolver = new Resolver(top(), new int[] {0});
    return new Condition() {
      @Override
      public void startChunk() {
        resolver.resolve();
      }

      @Override
      public boolean test(int leftRow, int rightRow) {
        int left = rowAt.get(0).applyAsInt(resolver.positions(0).rows()[leftRow]);
        return test.applyAsInt(left, rowAt.get(lane).applyAsInt(rightRow)) == 0;
      }
    };
  }

  /** A merge's rows must also be in key order. */
  void assertSameRows() {
    Stage top = top();
    Resolver resolver = new Resolver(top, IntStream.range(0, kinds.size()).toArray());
    OrderCheck order = new OrderCheck();
    List<String> actual = new ArrayList<>();
    while (top.next()) {
      assertThat(top.size()).isBetween(1, 2 * batchRows);
      assertThat(chain instanceof HashChain || order.accept(top.keys(), 0, top.size())).isTrue();
      resolver.resolve();
      for (int row = 0; row < top.size(); row++) {
        List<Integer> rows = new ArrayList<>();
        for (int lane = 0; lane < kinds.size(); lane++) {
          rows.add(result(lane, resolver.positions(lane).rows()[row]));
        }
        actual.add(rows.toString());
      }
    }
    assertThat(top.next()).isFalse();
    Collections.sort(actual);
    assertThat(actual)
        .isEqualTo(naive.rows().stream().map(row -> row.lanes().toString()).sorted().toList());
  }

  private int result(int lane, int position) {
    return switch (kinds.get(lane)) {
      case SEMI, ANTI -> -1;
      case EXISTENCE -> position;
      default -> rowAt.get(lane).applyAsInt(position);
    };
  }
}
