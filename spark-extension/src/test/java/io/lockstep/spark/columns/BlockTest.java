package io.lockstep.spark.columns;

import static org.assertj.core.api.Assertions.assertThat;

import java.nio.charset.StandardCharsets;
import java.util.Arrays;
import java.util.List;
import java.util.Random;
import java.util.stream.IntStream;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import org.apache.spark.sql.catalyst.expressions.GenericInternalRow;
import org.apache.spark.sql.types.DataType;
import org.apache.spark.sql.types.DataTypes;
import org.junit.jupiter.api.Test;

class BlockTest {
  private static final List<DataType> TYPES = List.of(DataTypes.LongType, DataTypes.BinaryType);

  @Property(tries = 1500, seed = "7")
  void decodesWhatWasEncodedAtEveryWidthAndAlphabet(@ForAll long seed) {
    Random random = new Random(seed);
    int bits = random.nextInt(65);
    long least = random.nextLong();
    byte[] symbols = drawSymbols(random);
    int longest = random.nextInt(70);
    boolean nulls = random.nextBoolean();
    int rows = 1 + random.nextInt(random.nextInt(10) == 0 ? 1000 : 200);
    Batch batch = new Batch(TYPES);
    for (int row = 0; row < rows; row++) {
      byte[] text = new byte[random.nextInt(longest + 1)];
      for (int i = 0; i < text.length; i++) {
        // Now and then a symbol that the start of the text lacks.
        text[i] =
            random.nextInt(5000) == 0
                ? (byte) random.nextInt()
                : symbols[random.nextInt(symbols.length)];
      }
      Object[] values = {least + (bits == 0 ? 0 : random.nextLong() >>> (64 - bits)), text};
      for (int i = 0; i < values.length; i++) {
        values[i] = nulls && random.nextBoolean() ? null : values[i];
        batch.column(i).append(new GenericInternalRow(values), i);
      }
    }
    int from = random.nextInt(rows);
    Batch decoded = new Batch(TYPES);
    batch.copyTo(decoded, 0, from);
    Block block = new BlockWriter().encode(batch, from, rows, 0);
    new BlockReader().decode(new Block(block.toBytes(), 0, block.length()), decoded);
    assertThat(text(decoded)).isEqualTo(text(batch));
  }

  @Test
  void emptyArraysOfArraysDecode() {
    List<DataType> types =
        List.of(
            DataTypes.createArrayType(DataTypes.createArrayType(DataTypes.StringType)),
            DataTypes.LongType);
    Batch batch = new Batch(types);
    batch.column(0).appendNull();
    ((LongColumn) batch.column(1)).extend(1)[0] = 42;
    Batch decoded = new Batch(types);

    new BlockReader().decode(new BlockWriter().encode(batch, 0, 1, 0), decoded);

    assertThat(decoded.column(0).isNullAt(0)).isTrue();
    assertThat(decoded.column(1).getLong(0)).isEqualTo(42);
  }

  @Test
  void randomDigitsTakeHalfTheirBytes() {
    Batch batch = new Batch(List.of(DataTypes.BinaryType));
    Random random = new Random(8);
    for (int row = 0; row < 1000; row++) {
      byte[] digits =
          "%018d"
              .formatted(random.nextLong(1_000_000_000_000_000_000L))
              .getBytes(StandardCharsets.UTF_8);
      ((BytesColumn) batch.column(0)).append(digits, 0, digits.length);
    }
    assertThat(new BlockWriter().encode(batch, 0, 1000, 0).length()).isBetween(9000, 9100);
  }

  /** Ranges with gaps between them, which may run out of ASCII. */
  private static byte[] drawSymbols(Random random) {
    byte[] symbols = new byte[1 + random.nextInt(70)];
    int next = random.nextBoolean() ? 0 : random.nextInt(129);
    for (int i = 0; i < symbols.length; i++) {
      symbols[i] = (byte) next;
      next += random.nextInt(8) == 0 ? 1 + random.nextInt(20) : 1;
    }
    return symbols;
  }

  private static List<String> text(Batch batch) {
    return IntStream.range(0, batch.size())
        .mapToObj(row ->
            (batch.column(0).isNullAt(row) ? "null" : batch.column(0).getLong(row))
                + Arrays.toString(batch.column(1).getBinary(row)))
        .toList();
  }
}
