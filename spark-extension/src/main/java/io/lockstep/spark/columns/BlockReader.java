package io.lockstep.spark.columns;

import io.lockstep.kernels.keys.Buffers;
import java.util.Arrays;

/** Decodes what a {@link BlockWriter} wrote. */
public final class BlockReader {

  private byte[] data = new byte[0];
  private int position;
  private long[] scratch = new long[0];

  /** Appends about a batch of rows, from as many blocks as that takes. Returns false at the end. */
  public boolean read(BlockStream blocks, Batch into, Limits limits) {
    long rows = 0;
    long bytes = 0;
    while (2 * rows < limits.batchRows() && 2 * bytes < limits.batchBytes()) {
      Block block = blocks.nextBlock();
      if (block == null) {
        break;
      }
      decode(block, into);
      rows += block.rows();
      bytes += block.decodedBytes();
    }
    return rows > 0;
  }

  /** Appends a block's rows to as many leading columns as it has. */
  void decode(Block block, Batch into) {
    data = block.data;

    position = block.start + Block.HEADER_BYTES;
    for (int ordinal = 0; ordinal < block.columns(); ordinal++) {
      into.column(ordinal).decode(block.rows(), this);
    }
  }

  int getByte() {
    return data[position++];
  }

  void getBytes(byte[] out, int at, int count) {
    System.arraycopy(data, position, out, at, count);
    position += count;
  }

  void getText(byte[] out, int at, int count) {
    int bounds = getByte();
    int groups = bounds == 0 ? 0 : count / Alphabet.GROUP;
    if (bounds > 0) {
      Alphabet alphabet = new Alphabet(Arrays.copyOfRange(data, position, position + bounds));
      scratch = Buffers.atLeast(scratch, Alphabet.STEP_GROUPS);
      alphabet.unpack(data, position + bounds, groups, out, at, scratch);
      position += bounds + alphabet.packedBytes(groups);
    }
    getBytes(out, at + groups * Alphabet.GROUP, count - groups * Alphabet.GROUP);
  }

  /** Reads a list of lengths if they are all the same, and otherwise returns -1. */
  int getSameInt() {
    if (data[position] != 0) {
      return -1;
    }
    position++;
    return (int) getLong();
  }

  void getInts(int[] out, int at, int count) {
    scratch = Buffers.atLeast(scratch, count);
    getLongs(scratch, 0, count);
    for (int i = 0; i < count; i++) {
      out[at + i] = (int) scratch[i];
    }
  }

  void getLongs(long[] out, int at, int count) {
    int bits = getByte();
    long least = getLong();
    long mask = bits == 0 ? 0 : -1L >>> -bits;
    byte[] in = data;
    long bit = (long) position * Byte.SIZE;
    for (int i = at; i < at + count; i++, bit += bits) {
      out[i] = least + (((long) Block.WORDS.get(in, (int) (bit >>> 3)) >>> (bit & 7)) & mask);
    }
    position += Block.packedBytes(count, bits);
  }

  private long getLong() {
    position += Long.BYTES;
    return (long) Block.WORDS.get(data, position - Long.BYTES);
  }
}
