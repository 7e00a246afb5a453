package io.lockstep.spark.columns;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.List;
import java.util.stream.Stream;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.constraints.IntRange;
import org.junit.jupiter.api.Test;

class SpareBytesTest {
  @Property(tries = 200, seed = "3")
  void anArrayIsLongEnoughAndAtMostAQuarterLonger(@ForAll @IntRange(max = 3 << 20) int length) {
    assertThat(new SpareBytes(1 << 20).take(length).length).isBetween(length, length + length / 4);
  }

  @Test
  void anArrayGoesToOneTaker() {
    SpareBytes spares = new SpareBytes(1 << 20);
    byte[] array = spares.take(160_016);
    spares.give(array);
    assertThat(spares.take(161_000)).isSameAs(array);
    assertThat(spares.take(161_000)).isNotSameAs(array);
  }

  @Test
  void lengthsThatAreNoLongerAskedForMakeRoom() {
    SpareBytes spares = new SpareBytes(1 << 20);
    byte[] old = spares.take(1 << 19);
    spares.give(old);
    List<byte[]> newer = Stream.generate(() -> spares.take(1 << 18)).limit(3).toList();
    newer.forEach(spares::give);
    assertThat(spares.take(1 << 19)).isNotSameAs(old);
    for (int i = 2; i >= 0; i--) {
      assertThat(spares.take(1 << 18)).isSameAs(newer.get(i));
    }
  }
}
