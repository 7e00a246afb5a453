package io.lockstep.spark.columns;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.HexFormat;
import java.util.List;
import java.util.Random;
import java.util.stream.IntStream;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import org.apache.spark.sql.types.DataTypes;
import org.junit.jupiter.api.Test;

class BytesColumnTest {
  /** A column and its naive twin, whose values are in hex. */
  private static final class Twins {
    final Batch batch = new Batch(List.of(DataTypes.BinaryType));
    final BytesColumn column = (BytesColumn) batch.column(0);
    final List<String> values = new ArrayList<>();

    void appendEven(Random random, int length, int count) {
      appendEven(random, length, length + random.nextInt(2) * Integer.BYTES, count);
    }

    void appendEven(Random random, int length, int stride, int count) {
      byte[] source = new byte[3 + count * stride];
      random.nextBytes(source);
      column.appendEven(source, 3, stride, length, count);
      for (int i = 0, at = 3; i < count; i++, at += stride) {
        values.add(HexFormat.of().formatHex(source, at, at + length));
      }
    }

    void takeSomeOf(Twins other, Random random) {
      int size = other.values.size();
      int from = random.nextInt(size + 1);
      int way = from == size ? 0 : random.nextInt(3);
      if (way == 2) {
        int[] rows = random.ints(9, 0, size).toArray();
        column.append(other.column, rows, 2, 7);
        Arrays.stream(rows, 2, 9).forEach(row -> values.add(other.values.get(row)));
        return;
      }
      if (way == 1) {
        new BlockReader().decode(new BlockWriter().encode(other.batch, from, size, 0), batch);
      } else {
        column.append(other.column, from, size - from);
      }
      values.addAll(other.values.subList(from, size));
    }

    void spreadFrom(int at, Random random) {
      List<String> defined = new ArrayList<>(values.subList(at, values.size()));
      int gap = random.nextInt(defined.size() + 1);
      int[] flags = IntStream.rangeClosed(0, defined.size()).map(i -> i == gap ? 0 : 1).toArray();
      column.spread(at, flags, flags.length);
      values.add(at + gap, null);
    }

    void assertAgree() {
      assertThat(IntStream.range(0, column.size()).mapToObj(column::getBinary))
          .map(bytes -> bytes == null ? null : HexFormat.of().formatHex(bytes))
          .isEqualTo(values);
      int[] lengths = values.stream().mapToInt(v -> v == null ? 0 : v.length() / 2).toArray();
      assertThat(column.bytes(0, lengths.length))
          .isEqualTo(Arrays.stream(lengths).map(length -> 5 + length).sum());
      assertThat(column.bytesInRows())
          .isEqualTo(Arrays.stream(lengths).map(length -> 8 + (length + 7) / 8 * 8).sum());
    }
  }

  @Property(tries = 2000, seed = "3")
  void valuesOfOneLengthSurviveAnyMixWithOthers(@ForAll long seed) {
    Random random = new Random(seed);
    int usual = random.nextInt(60);
    Twins dictionary = new Twins();
    dictionary.appendEven(random, usual, 5);
    dictionary.column.freeze();
    Twins[] pair = {new Twins(), new Twins()};
    for (int step = 0; step < 25; step++) {
      int which = random.nextInt(2);
      Twins one = pair[which];
      int row = random.nextInt(one.values.size() + 1);
      switch (random.nextInt(12)) {
        case 0 -> one.appendEven(random, random.nextInt(3), random.nextInt(4));
        case 1 -> one.takeSomeOf(dictionary, random);
        case 2 -> one.spreadFrom(Math.max(row, one.values.lastIndexOf(null) + 1), random);
        case 3 -> {
          one.column.dropFirst(row);
          one.values.subList(0, row).clear();
        }
        case 4, 5 -> {
          int kept = random.nextBoolean() ? 0 : row;
          one.column.truncate(kept);
          one.values.subList(kept, one.values.size()).clear();
        }
        case 6, 7, 8 -> one.appendEven(random, usual, random.nextInt(6));
        default -> one.takeSomeOf(pair[1 - which], random);
      }
      one.assertAgree();
    }
  }

  @Test
  void rowsWithGapsBetweenThemAreKnownToBeEven() {
    Twins pages = new Twins();
    pages.appendEven(new Random(1), 32, 36, 50);
    pages.column.truncate(20);
    pages.appendEven(new Random(2), 32, 36, 50);
    pages.column.dropFirst(7);
    assertThat(pages.column.evenWidth()).isEqualTo(32);
  }

  @Test
  void copiesOfEvenRowsAreKnownToBeEven() {
    Random random = new Random(1);
    Twins source = new Twins();
    source.appendEven(random, 36, 36, 50);
    Twins copy = new Twins();
    for (int i = 0; i < 20; i++) {
      copy.takeSomeOf(source, random);
    }
    assertThat(copy.column.evenWidth()).isEqualTo(36);
    copy.column.appendNull();
    assertThat(copy.column.evenWidth()).isZero();
  }
}
