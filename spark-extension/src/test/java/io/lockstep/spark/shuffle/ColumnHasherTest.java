package io.lockstep.spark.shuffle;

import static org.assertj.core.api.Assertions.assertThat;

import io.lockstep.spark.columns.Column;
import io.lockstep.spark.columns.Columns;
import io.lockstep.spark.shim.Scala;
import java.util.List;
import java.util.Random;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import org.apache.spark.sql.catalyst.InternalRow;
import org.apache.spark.sql.catalyst.expressions.Expression;
import org.apache.spark.sql.catalyst.expressions.GenericInternalRow;
import org.apache.spark.sql.catalyst.expressions.Literal;
import org.apache.spark.sql.catalyst.expressions.Murmur3Hash;
import org.apache.spark.sql.types.DataType;
import org.apache.spark.sql.types.DataTypes;

class ColumnHasherTest {
  private static final List<DataType> TYPES =
      List.of(DataTypes.IntegerType, DataTypes.LongType, DataTypes.BinaryType);

  @Property(tries = 200, seed = "6")
  void givesSparksHash(@ForAll long seed) {
    Random random = new Random(seed);
    DataType type = TYPES.get(random.nextInt(TYPES.size()));
    int shortest = random.nextInt(40);
    int spread = 1 + random.nextInt(2) * 20;
    boolean nulls = random.nextBoolean();
    Column column = Columns.create(type);
    int[] hashes = random.ints(random.nextInt(2500)).toArray();
    int[] expected = new int[hashes.length];
    for (int row = 0; row < hashes.length; row++) {
      Object value =
          nulls && random.nextInt(900) == 0
              ? null
              : draw(random, type, shortest + random.nextInt(spread));
      column.append(new GenericInternalRow(new Object[] {value}), 0);
      expected[row] =
          (Integer)
              new Murmur3Hash(Scala.seq(List.<Expression>of(new Literal(value, type))), hashes[row])
                  .eval(InternalRow.empty());
    }
    new ColumnHasher().hash(column, hashes);
    assertThat(hashes).isEqualTo(expected);
  }

  private static Object draw(Random random, DataType type, int length) {
    if (type.equals(DataTypes.IntegerType)) {
      return random.nextInt();
    }
    byte[] bytes = new byte[length];
    random.nextBytes(bytes);
    return type.equals(DataTypes.LongType) ? (Object) random.nextLong() : bytes;
  }
}
