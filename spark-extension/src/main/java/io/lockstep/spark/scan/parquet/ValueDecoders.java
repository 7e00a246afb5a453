package io.lockstep.spark.scan.parquet;

import io.lockstep.kernels.keys.Buffers;
import io.lockstep.spark.columns.BytesColumn;
import io.lockstep.spark.columns.Column;
import io.lockstep.spark.columns.LongColumn;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import org.apache.parquet.format.Encoding;
import org.apache.parquet.schema.PrimitiveType;
import org.apache.parquet.schema.PrimitiveType.PrimitiveTypeName;
import org.apache.spark.sql.catalyst.util.DateTimeUtils;
import org.jspecify.annotations.Nullable;

/** Makes the decoder for each page of one column. */
final class ValueDecoders {
  private static final int INT96_BYTES = 12;

  private final PrimitiveTypeName physical;
  private final int fixedLength;
  private int[] numbers = new int[0];
  private int[] lengths = new int[0];

  ValueDecoders(PrimitiveType type) {
    this.physical = type.getPrimitiveTypeName();
    this.fixedLength = type.getTypeLength();
  }

  Values of(Encoding encoding, PageBytes in, @Nullable Column dictionary) {
    if (encoding == Encoding.PLAIN) {
      return plain(in);
    }
    if (dictionary != null
        && (encoding == Encoding.PLAIN_DICTIONARY || encoding == Encoding.RLE_DICTIONARY)) {
      return lookUp(new RunDecoder(in, in.remaining() == 0 ? 0 : in.readByte()), dictionary);
    }
    if (encoding == Encoding.RLE && physical == PrimitiveTypeName.BOOLEAN) {
      return booleans(new RunDecoder(in.slice(in.readInt()), 1));
    }
    boolean integers = physical == PrimitiveTypeName.INT32 || physical == PrimitiveTypeName.INT64;
    PageBytes.require(
        encoding == Encoding.DELTA_BINARY_PACKED && integers,
        "a page's encoding does not fit its column");
    return new DeltaValues(in, physical == PrimitiveTypeName.INT32);
  }

  Values plain(PageBytes in) {
    return switch (physical) {
      case BOOLEAN -> booleans(RunDecoder.ofBits(in));
      case INT32, FLOAT -> (into, count) -> readInts(in, (LongColumn) into, count);
      case INT64, DOUBLE -> (into, count) -> readLongs(in, (LongColumn) into, count);
      case INT96 -> (into, count) -> readTimestamps(in, (LongColumn) into, count);
      case BINARY -> (into, count) -> readBinaries(in, (BytesColumn) into, count);
      case FIXED_LEN_BYTE_ARRAY -> (into, count) -> readFixed(in, (BytesColumn) into, count);
    };
  }

  private Values booleans(RunDecoder bits) {
    return (into, count) -> {
      int[] values = readNumbers(bits, count);
      int at = into.size();
      long[] out = ((LongColumn) into).extend(count);
      for (int i = 0; i < count; i++) {
        out[at + i] = values[i];
      }
    };
  }

  private Values lookUp(RunDecoder runs, Column dictionary) {
    return (into, count) -> {
      int[] ids = readNumbers(runs, count);
      int last = dictionary.size() - 1;
      int signs = 0;
      for (int i = 0; i < count; i++) {
        signs |= ids[i] | (last - ids[i]);
      }
      PageBytes.require(signs >= 0, "an id is outside its dictionary");
      into.append(dictionary, ids, 0, count);
    };
  }

  private int[] readNumbers(RunDecoder runs, int count) {
    numbers = Buffers.atLeast(numbers, count);
    runs.read(numbers, 0, count);
    return numbers;
  }

  private static void readInts(PageBytes in, LongColumn into, int count) {
    int start = in.take((long) count * Integer.BYTES);
    int at = into.size();
    long[] out = into.extend(count);
    for (int i = 0; i < count; i++) {
      out[at + i] = PageBytes.intAt(in.data, start + i * Integer.BYTES);
    }
  }

  private static void readLongs(PageBytes in, LongColumn into, int count) {
    int start = in.take((long) count * Long.BYTES);
    int at = into.size();
    ByteBuffer.wrap(in.data, start, count * Long.BYTES)
        .order(ByteOrder.LITTLE_ENDIAN)
        .asLongBuffer()
        .get(into.extend(count), at, count);
  }

  private static void readTimestamps(PageBytes in, LongColumn into, int count) {
    int start = in.take((long) count * INT96_BYTES);
    int at = into.size();
    long[] out = into.extend(count);
    for (int i = 0; i < count; i++, start += INT96_BYTES) {
      out[at + i] =
          DateTimeUtils.fromJulianDay(
              PageBytes.intAt(in.data, start + Long.BYTES), PageBytes.longAt(in.data, start));
    }
  }

  private void readBinaries(PageBytes in, BytesColumn into, int count) {
    int length = in.sameLength(count);
    if (length > 0) {
      int stride = Integer.BYTES + length;
      into.appendEven(
          in.data, in.take((long) count * stride) + Integer.BYTES, stride, length, count);
      return;
    }
    numbers = Buffers.atLeast(numbers, count);
    lengths = Buffers.atLeast(lengths, count);
    for (int i = 0; i < count; i++) {
      lengths[i] = in.readInt();
      numbers[i] = in.take(lengths[i]);
    }
    into.append(in.data, numbers, lengths, count);
  }

  private void readFixed(PageBytes in, BytesColumn into, int count) {
    int start = in.take((long) count * fixedLength);
    into.appendEven(in.data, start, fixedLength, fixedLength, count);
  }
}
