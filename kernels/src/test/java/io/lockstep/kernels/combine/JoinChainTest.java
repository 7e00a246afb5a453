package io.lockstep.kernels.combine;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.lockstep.kernels.keys.SampleKeys;
import java.util.List;
import java.util.Random;
import java.util.function.Supplier;
import java.util.stream.LongStream;
import java.util.stream.Stream;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

class JoinChainTest {
  @Property(tries = 6000, seed = "3")
  void mixedChainsEqualTheNaiveJoin(
      @ForAll SampleKeys form, @ForAll long seed, @ForAll boolean merges) {
    Random random = new Random(seed);
    int spread = random.nextInt(6);
    int rows = random.nextInt(10) == 0 ? 900 : 24;
    int batchRows = rows > 24 && random.nextBoolean() ? 600 : 1 + random.nextInt(8);
    Twins twins = new Twins(lane(random, spread, rows, merges), form, batchRows, merges);
    for (int steps = 1 + random.nextInt(4);
        steps > 0 && twins.naive.rows().size() < 3000;
        steps--) {
      JoinKind kind = List.of(JoinKind.values()).get(random.nextInt(JoinKind.values().length));
      int keyLane = random.nextInt(twins.kinds.size());
      int modulus = 2 + random.nextInt(6);
      twins.join(
          kind,
          lane(random, spread, rows, merges),
          random.nextBoolean() || twins.kinds.get(keyLane).onlyTestsForMatch() ? -1 : keyLane,
          random.nextInt(3) == 0 ? (left, right) -> (left + 1 + right) % modulus : null);
    }
    twins.assertSameRows();
  }

  /** These give long stretches of equal keys, with a miss or a repeat now and then. */
  @Property(tries = 300, seed = "5")
  void nearlyEqualLanesEqualTheNaiveJoin(@ForAll SampleKeys form, @ForAll long seed) {
    Random random = new Random(seed);
    long stride = random.nextBoolean() ? 3 : 1_000_003;
    int oddOneIn = 3 + random.nextInt(60);
    Supplier<List<Long>> lane =
        () ->
            LongStream.range(-300, 300)
                .flatMap(id ->
                    LongStream.generate(() -> id * stride)
                        .limit(random.nextInt(oddOneIn) > 0 ? 1 : random.nextInt(3)))
                .boxed()
                .toList();
    Twins twins = new Twins(lane.get(), form, 50 + random.nextInt(600), true);
    for (int step = 0; step < 3; step++) {
      twins.join(random.nextBoolean() ? JoinKind.INNER : JoinKind.LEFT, lane.get(), -1, null);
    }
    twins.assertSameRows();
  }

  @ParameterizedTest
  @EnumSource(names = {"INNER", "LEFT", "FULL"})
  void joinsOneThousandAndTwentyFourLanes(JoinKind kind) {
    Random random = new Random(4);
    Twins twins = new Twins(LongStream.range(0, 60).boxed().toList(), SampleKeys.LONGS, 16, true);
    for (int lane = 1; lane < 1024; lane++) {
      List<Long> values =
          LongStream.range(0, 70).filter(k -> k % 2 == 0 || random.nextBoolean()).boxed().toList();
      twins.join(kind, values, -1, null);
    }
    assertThat(twins.naive.rows()).hasSizeGreaterThanOrEqualTo(30);
    twins.assertSameRows();
  }

  @Test
  void failingConditionWaitsUntilTheRowsBeforeItAreTaken() {
    List<Long> values = LongStream.range(0, 10).boxed().toList();
    Twins twins = new Twins(values, SampleKeys.LONGS, 100, true);
    twins.joinChainOnly(JoinKind.INNER, values, -1, (l, r) -> (l - r) / (r - 6));
    assertThat(twins.top().next()).isTrue();
    assertThat(twins.top().size()).isEqualTo(6);
    assertThatThrownBy(twins.top()::next).isInstanceOf(ArithmeticException.class);
  }

  /** Sometimes empty, tiny or without duplicates, since each of those takes its own path. */
  private static List<Long> lane(Random random, int spread, int rows, boolean sorted) {
    List<Long> values = SampleKeys.draw(random, spread, rows);
    int shape = random.nextInt(10);
    Stream<Long> kept =
        (shape < 5 ? values.stream().distinct() : values.stream())
            .limit(shape == 0 ? random.nextInt(4) : rows);
    return (sorted ? kept.sorted(SampleKeys.ORDER) : kept).toList();
  }
}
