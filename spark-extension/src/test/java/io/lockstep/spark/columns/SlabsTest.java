package io.lockstep.spark.columns;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.Arrays;
import java.util.HashMap;
import java.util.Map;
import java.util.Random;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import org.junit.jupiter.api.Test;

class SlabsTest {
  @Property(tries = 60, seed = "8")
  void blocksComeBackWholeWhileOthersReuseArrays(@ForAll long seed) {
    Random random = new Random(seed);
    Slabs kept = new Slabs();
    Slabs passing = new Slabs();
    Map<Long, byte[]> stored = new HashMap<>();
    for (int i = 0; i < 30; i++) {
      byte[] bytes = draw(random);
      stored.put(kept.end(), Arrays.copyOfRange(bytes, 3, bytes.length));
      kept.add(new Block(bytes, 3, bytes.length - 3));
      overwrite(passing, random);
    }
    stored.forEach(
        (offset, bytes) -> assertThat(kept.get(offset, bytes.length).toBytes()).isEqualTo(bytes));
    kept.passOn();
  }

  @Test
  void aBlockThatIsBeingReadOutlivesASpill() {
    Slabs spilled = new Slabs();
    spilled.add(new Block(new byte[] {1, 2, 3}, 0, 3));
    Block read = spilled.get(0, 3);
    spilled.drop();
    Slabs others = new Slabs();
    // More than the pool can hold, so it would come round to this array.
    byte[] zeros = new byte[(int) (Runtime.getRuntime().maxMemory() / 31)];
    others.add(new Block(zeros, 0, zeros.length));
    assertThat(read.toBytes()).containsExactly(1, 2, 3);
  }

  private static void overwrite(Slabs slabs, Random random) {
    byte[] bytes = draw(random);
    slabs.add(new Block(bytes, 0, bytes.length));
    slabs.passOn();
  }

  /** After three bytes: a multiple of 16 KB, which often ends with an array, or any length. */
  private static byte[] draw(Random random) {
    byte[] bytes =
        new byte
            [3
                + (random.nextInt(8) > 0
                    ? (1 + random.nextInt(10)) << 14
                    : 1 + random.nextInt(200_000))];
    random.nextBytes(bytes);
    return bytes;
  }
}
