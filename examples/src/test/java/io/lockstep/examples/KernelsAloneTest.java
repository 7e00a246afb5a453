package io.lockstep.examples;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.List;
import org.junit.jupiter.api.Test;

class KernelsAloneTest {
  @Test
  void givesEveryMatchAndPadsTheRest() {
    assertThat(KernelsAlone.leftJoin(new long[] {7, 8, 9}, new long[] {9, 7, 7}))
        .containsExactly(List.of(0, 1), List.of(0, 2), List.of(1, -1), List.of(2, 0));
  }
}
