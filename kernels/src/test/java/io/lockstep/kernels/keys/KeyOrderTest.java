package io.lockstep.kernels.keys;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.Arrays;
import java.util.Collections;
import java.util.Comparator;
import java.util.HashSet;
import java.util.List;
import java.util.Random;
import java.util.Set;
import java.util.stream.IntStream;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.constraints.IntRange;

class KeyOrderTest {
  @Property(tries = 400, seed = "1")
  void sortEqualsAStableSort(
      @ForAll SampleKeys form, @ForAll long seed, @ForAll @IntRange(max = 30_000) int count) {
    Random random = new Random(seed);
    List<Long> values = SampleKeys.draw(random, random.nextInt(6), count);
    if (random.nextBoolean()) {
      // Few enough repeats to be sorted by bit ranks.
      Set<Long> seen = new HashSet<>();
      values.removeIf(value -> value == null || (!seen.add(value) && random.nextInt(30) > 0));
      count = values.size();
    }
    int[] expected =
        IntStream.range(0, count)
            .boxed()
            .sorted(Comparator.comparing(values::get, SampleKeys.ORDER))
            .mapToInt(row -> row)
            .toArray();

    assertThat(Arrays.copyOf(new KeySort().sort(form.of(values), count), count))
        .isEqualTo(expected);
  }

  @Property(tries = 1000, seed = "2")
  void orderCheckSeesAnySwapAndTheLongestRun(
      @ForAll SampleKeys form, @ForAll long seed, @ForAll @IntRange(min = 1, max = 60) int count) {
    Random random = new Random(seed);
    List<Long> values = SampleKeys.draw(random, random.nextInt(6), count);
    values.sort(SampleKeys.ORDER);
    if (random.nextBoolean()) {
      Collections.swap(values, random.nextInt(count), random.nextInt(count));
    }
    OrderCheck check = new OrderCheck();
    boolean accepted = true;
    for (int from = 0, to; from < count && accepted; from = to) {
      to = Math.min(count, from + 1 + random.nextInt(8));
      accepted = check.accept(form.of(values), from, to);
    }

    assertThat(accepted)
        .isEqualTo(values.equals(values.stream().sorted(SampleKeys.ORDER).toList()));
    if (accepted) {
      assertThat(check.longestRun())
          .isEqualTo(
              values.stream().mapToLong(v -> Collections.frequency(values, v)).max().orElseThrow());
    }
  }
}
