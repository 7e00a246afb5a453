package io.lockstep.spark.scan.parquet;

import java.util.List;
import org.apache.parquet.schema.Type;

/** A column that can be decoded in bulk, or a part of a nested one. */
sealed interface FileField permits FileColumn, FileField.Group {
  /**
   * Where a field lies in the schema, in Parquet's levels.
   *
   * @param depth how many arrays and maps it is inside
   * @param exists the least definition level at which it has a row, be that NULL
   * @param defined the least at which it is not NULL
   */
  record Place(int depth, int exists, int defined) {
    static final Place ROOT = new Place(0, 0, 0);

    /** That of a field within the group at this place. */
    Place of(Type field) {
      return switch (field.getRepetition()) {
        case REQUIRED -> this;
        case OPTIONAL -> new Place(depth, exists, defined + 1);
        case REPEATED -> new Place(depth + 1, defined + 1, defined + 1);
      };
    }
  }

  /** A struct and its fields, an array and its elements, or a map and its keys and values. */
  record Group(Place place, List<FileField> parts) implements FileField {}
}
