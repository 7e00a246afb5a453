package io.lockstep.spark.scan.parquet;

import io.lockstep.spark.columns.ArrayColumn;
import io.lockstep.spark.columns.Column;
import io.lockstep.spark.columns.NestedColumn;
import io.lockstep.spark.columns.StructColumn;
import java.io.IOException;
import java.util.List;

/**
 * Reads the parts of a struct, an array or a map, and then its own rows from the levels of the
 * first.
 */
record GroupReader(FileField.Place place, List<FieldReader> parts) implements FieldReader {
  @Override
  public long seek(long row) throws IOException {
    long end = Long.MAX_VALUE;
    for (FieldReader part : parts) {
      end = Math.min(end, part.seek(row));
    }
    return end;
  }

  @Override
  public long rowBytes() {
    return parts.stream().mapToLong(FieldReader::rowBytes).sum();
  }

  @Override
  public void read(Column into, int rows) {
    Column[] columns = ((NestedColumn) into).parts();
    for (int i = 0; i < columns.length; i++) {
      parts.get(i).read(columns[i], rows);
    }
    Levels levels = levels();
    int count = levels.findRows(place);
    int partRows =
        into instanceof ArrayColumn array
            ? array.addRows(levels.present(), levels.findElements(place), count)
            : ((StructColumn) into).addRows(levels.present(), count);
    for (Column column : columns) {
      PageBytes.require(column.size() == partRows, "the parts of a nested column disagree");
    }
  }

  @Override
  public Levels levels() {
    return parts.get(0).levels();
  }

  @Override
  public long retainedBytes() {
    return parts.stream().mapToLong(FieldReader::retainedBytes).sum();
  }
}
