package io.lockstep.kernels.keys;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.io.IOException;
import java.util.List;
import org.junit.jupiter.api.Test;

final class ApartTest {
  @Test
  void resultsAndFailuresReachTheCallerUnchanged() {
    assertThat(Apart.get(() -> 7)).isEqualTo(7);
    for (Exception failure : List.of(new IOException(), new ArithmeticException())) {
      assertThatThrownBy(() ->
              Apart.run(() -> {
                throw failure;
              }))
          .isSameAs(failure);
    }
  }
}
