package io.lockstep.kernels.merge;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.lockstep.kernels.combine.Condition;
import io.lockstep.kernels.combine.JoinKind;
import io.lockstep.kernels.combine.Resolver;
import io.lockstep.kernels.combine.Stage;
import io.lockstep.kernels.keys.OrderCheck;
import io.lockstep.kernels.keys.SampleKeys;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Random;
import java.util.function.IntBinaryOperator;
import java.util.stream.IntStream;
import java.util.stream.LongStream;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

class MergeChainTest {
  /** A chain and its naive twin. */
  private static final class Twins {
    final List<ListLane> lanes = new ArrayList<>();
    final List<JoinKind> kinds = new ArrayList<>(List.of(JoinKind.INNER));
    final SampleKeys form;
    final int batchRows;
    final MergeChain chain;
    final NaiveJoin naive;

    Twins(List<Long> first, SampleKeys form, int batchRows) {
      this.form = form;
      this.batchRows = batchRows;
      lanes.add(new ListLane(first, form, batchRows));
      chain = new MergeChain(lanes.get(0), batchRows, () -> {});
      naive = new NaiveJoin(first);
    }

    /** Joins on the key of one lane, or on the chain's if that is -1. */
    void join(JoinKind kind, List<Long> values, int keyLane, IntBinaryOperator test) {
      ListLane lane = new ListLane(values, form, batchRows);
      List<int[]> keySources = keyLane < 0 ? List.of() : List.of(new int[] {keyLane});
      chain.join(kind, lane, keySources, test == null ? null : onFirstLane(lane, test));
      naive.join(
          kind,
          values,
          (row, right) ->
              (keyLane < 0 || row.lanes().get(keyLane) >= 0)
                  && (test == null || test.applyAsInt(row.lanes().get(0), right) == 0));
      lanes.add(lane);
      kinds.add(kind);
    }

    Condition onFirstLane(ListLane lane, IntBinaryOperator test) {
      Resolver resolver = new Resolver(chain.top(), new int[] {0});
      return new Condition() {
        @Override
        public void startChunk() {
          resolver.resolve();
        }

        @Override
        public boolean test(int leftRow, int rightRow) {
          int left = lanes.get(0).rowAt(resolver.positions(0).rows()[leftRow]);
          return test.applyAsInt(left, lane.rowAt(rightRow)) == 0;
        }
      };
    }

    void assertSameRowsInKeyOrder() {
      Stage top = chain.top();
      Resolver resolver = new Resolver(top, IntStream.range(0, lanes.size()).toArray());
      OrderCheck order = new OrderCheck();
      List<String> actual = new ArrayList<>();
      while (top.next()) {
        assertThat(top.size()).isBetween(1, 2 * batchRows);
        assertThat(order.accept(top.keys(), 0, top.size())).isTrue();
        resolver.resolve();
        for (int row = 0; row < top.size(); row++) {
          List<Integer> rows = new ArrayList<>();
          for (int lane = 0; lane < lanes.size(); lane++) {
            rows.add(rowAt(lane, resolver.positions(lane).rows()[row]));
          }
          actual.add(rows.toString());
        }
      }
      assertThat(top.next()).isFalse();
      Collections.sort(actual);
      assertThat(actual)
          .isEqualTo(naive.rows().stream().map(row -> row.lanes().toString()).sorted().toList());
    }

    int rowAt(int lane, int position) {
      return switch (kinds.get(lane)) {
        case SEMI, ANTI -> -1;
        case EXISTENCE -> position;
        default -> lanes.get(lane).rowAt(position);
      };
    }
  }

  @Property(tries = 4000, seed = "3")
  void mixedChainsEqualTheNaiveJoin(@ForAll SampleKeys form, @ForAll long seed) {
    Random random = new Random(seed);
    int spread = random.nextInt(6);
    int rows = random.nextInt(10) == 0 ? 900 : 24;
    int batchRows = rows > 24 && random.nextBoolean() ? 600 : 1 + random.nextInt(8);
    Twins twins = new Twins(sorted(random, spread, rows), form, batchRows);
    for (int steps = 1 + random.nextInt(4);
        steps > 0 && twins.naive.rows().size() < 3000;
        steps--) {
      JoinKind kind = List.of(JoinKind.values()).get(random.nextInt(JoinKind.values().length));
      int keyLane = random.nextInt(twins.lanes.size());
      int modulus = 2 + random.nextInt(6);
      twins.join(
          kind,
          sorted(random, spread, rows),
          random.nextBoolean() || twins.kinds.get(keyLane).onlyTestsForMatch() ? -1 : keyLane,
          random.nextInt(3) == 0 ? (left, right) -> (left + 1 + right) % modulus : null);
    }
    twins.assertSameRowsInKeyOrder();
  }

  @ParameterizedTest
  @EnumSource(names = {"INNER", "LEFT", "FULL"})
  void joinsOneThousandAndTwentyFourLanes(JoinKind kind) {
    Random random = new Random(4);
    Twins twins = new Twins(LongStream.range(0, 60).boxed().toList(), SampleKeys.LONGS, 16);
    for (int lane = 1; lane < 1024; lane++) {
      List<Long> values =
          LongStream.range(0, 70).filter(k -> k % 2 == 0 || random.nextBoolean()).boxed().toList();
      twins.join(kind, values, -1, null);
    }
    assertThat(twins.naive.rows()).hasSizeGreaterThanOrEqualTo(30);
    twins.assertSameRowsInKeyOrder();
  }

  @Test
  void failingConditionWaitsUntilTheRowsBeforeItAreTaken() {
    List<Long> values = LongStream.range(0, 10).boxed().toList();
    ListLane right = new ListLane(values, SampleKeys.LONGS, 100);
    Twins twins = new Twins(values, SampleKeys.LONGS, 100);
    twins.chain.join(
        JoinKind.INNER, right, List.of(), twins.onFirstLane(right, (l, r) -> (l - r) / (r - 6)));

    assertThat(twins.chain.top().next()).isTrue();
    assertThat(twins.chain.top().size()).isEqualTo(6);
    assertThatThrownBy(twins.chain.top()::next).isInstanceOf(ArithmeticException.class);
  }

  /** Sometimes empty, tiny or without duplicates, since each of those takes its own path. */
  private static List<Long> sorted(Random random, int spread, int rows) {
    List<Long> values = SampleKeys.draw(random, spread, rows);
    int shape = random.nextInt(10);
    return (shape < 5 ? values.stream().distinct() : values.stream())
        .limit(shape == 0 ? random.nextInt(4) : rows)
        .sorted(SampleKeys.ORDER)
        .toList();
  }
}
