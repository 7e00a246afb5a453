package io.lockstep.spark.table.format;

import java.io.IOException;
import java.io.UncheckedIOException;

/** File system work inside a callback of Spark's, which declares no exceptions. */
@FunctionalInterface
public interface Io<T> {
  T run() throws IOException;

  static <T> T unchecked(Io<T> work) {
    try {
      return work.run();
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }
}
