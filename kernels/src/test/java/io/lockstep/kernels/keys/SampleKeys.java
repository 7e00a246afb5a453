package io.lockstep.kernels.keys;

import java.io.ByteArrayOutputStream;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Random;

/** Forms of key that all order as the longs that they are made from, NULLs first. */
public enum SampleKeys {
  LONGS,
  /** Without trailing zeros, so that lengths differ and the smallest long is the empty string. */
  BYTES,
  /** All of one length, so that a prefix decides where the keys share their first bytes. */
  FIXED_BYTES,
  /** Most of the key lies beyond any eight-byte prefix. */
  LONG_BYTES;

  public static final Comparator<Long> ORDER = Comparator.nullsFirst(Comparator.naturalOrder());

  /** Keys in no order, spread in one of several ways that the seed picks. */
  public static List<Long> draw(Random random, int spread, int count) {
    long[] extremes = {
      Long.MIN_VALUE, Long.MIN_VALUE + 1, -1, 0, Long.MAX_VALUE - 1, Long.MAX_VALUE
    };
    boolean nulls = random.nextInt(3) == 0;
    List<Long> values = new ArrayList<>();
    for (int i = 0; i < count; i++) {
      long id = random.nextInt(count + 2);
      long value =
          switch (spread % 6) {
            case 0 -> id;
            case 1 -> id * 0x9E3779B97F4A7C15L;
            case 2 -> id % 16 == 0 ? extremes[random.nextInt(extremes.length)] : id;
            case 3 -> (id % 7 << 50) + id / 7;
            case 4 -> random.nextInt(40) == 0 ? 5 : id * 71;
            default -> count > 40 ? id / 2 : extremes[random.nextInt(extremes.length)];
          };
      values.add(nulls && random.nextInt(5) == 0 ? null : value);
    }
    return values;
  }

  public Keys of(List<Long> values) {
    Keys keys = this == LONGS ? new LongKeys() : new ByteKeys();
    wrap(keys, values);
    return keys;
  }

  public void wrap(Keys keys, List<Long> values) {
    int length = Math.max(1, values.size());
    long[] longs = new long[length];
    byte[] nulls = new byte[length];
    int[] starts = new int[length];
    int[] lengths = new int[length];
    ByteArrayOutputStream data = new ByteArrayOutputStream();
    for (int row = 0; row < values.size(); row++) {
      nulls[row] = (byte) (values.get(row) == null ? 1 : 0);
      longs[row] = values.get(row) == null ? Long.MIN_VALUE : values.get(row);
      byte[] bytes = bytes(longs[row]);
      starts[row] = data.size();
      lengths[row] = bytes.length;
      while (this != FIXED_BYTES && lengths[row] > 0 && bytes[lengths[row] - 1] == 0) {
        lengths[row]--;
      }
      data.write(bytes, 0, lengths[row]);
    }
    boolean anyNull = values.stream().anyMatch(value -> value == null);
    if (keys instanceof LongKeys longKeys) {
      longKeys.wrap(longs, nulls, anyNull);
    } else {
      ((ByteKeys) keys).wrap(data.toByteArray(), starts, lengths, nulls, anyNull);
      ((ByteKeys) keys).promiseWidth(this == FIXED_BYTES && length % 2 == 0 ? lengths[0] : 0);
    }
  }

  private byte[] bytes(long value) {
    byte[] bytes = ByteBuffer.allocate(8).putLong(value ^ Long.MIN_VALUE).array();
    int stride = this == LONG_BYTES ? 5 : this == FIXED_BYTES ? 2 : 1;
    byte[] stretched = new byte[stride * bytes.length];
    for (int i = 0; i < bytes.length; i++) {
      stretched[stride * i] = bytes[i];
    }
    return stretched;
  }
}
