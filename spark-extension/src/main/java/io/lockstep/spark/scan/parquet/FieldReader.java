package io.lockstep.spark.scan.parquet;

import io.lockstep.spark.columns.Column;
import java.io.IOException;
import java.util.function.Function;

/**
 * Reads a field forwards. Rows are those of the table, numbered through the chunks that are read.
 */
interface FieldReader {
  static FieldReader of(FileField field, Function<FileColumn, ColumnReader> open) {
    return field instanceof FileField.Group group
        ? new GroupReader(
            group.place(), group.parts().stream().map(part -> of(part, open)).toList())
        : open.apply((FileColumn) field);
  }

  /** Moves forwards to a row, and returns the first that lies in another page. */
  long seek(long row) throws IOException;

  /** About how many bytes a row of the current pages takes. */
  long rowBytes();

  /** Appends what some rows hold, all within the current pages. */
  void read(Column into, int rows);

  /** Those of the rows that were last read. */
  Levels levels();

  long retainedBytes();
}
