package io.lockstep.kernels.keys;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.Random;
import org.junit.jupiter.api.Test;

class ByteKeysTest {
  private static final int[] ROWS = {0, 1};

  /** Two rows, with a byte between them that belongs to neither. */
  private static ByteKeys keys(byte[] data, int width) {
    ByteKeys keys = new ByteKeys();
    keys.wrap(data, new int[] {0, width + 1}, new int[] {width, width}, new byte[2], false);
    keys.promiseWidth(width);
    return keys;
  }

  @Test
  void keysOfAKnownWidthDifferInAnyOfTheirBytesAndNoOther() {
    for (int width = 1; width <= 100; width++) {
      byte[] data = new byte[2 * width + 1];
      new Random(width).nextBytes(data);
      for (int changed = 0; changed < data.length; changed++) {
        byte[] other = data.clone();
        other[changed]++;
        assertThat(keys(data, width).allEqual(ROWS, 2, keys(other, width), ROWS))
            .as("byte %d at width %d", changed, width)
            .isEqualTo(changed == width);
      }
    }
  }

  @Test
  void aShorterKeyDiffersFromOneThatStartsWithIt() {
    assertThat(keys(new byte[40], 16).allEqual(ROWS, 2, keys(new byte[40], 17), ROWS)).isFalse();
  }
}
